// `fix` beside the plain engine: over random source and a later edit, it changes no planned action.
import { check, folder } from '../cli/harness';
import { repaired } from '../cli/hcl';
import {
  edited,
  type Files,
  randomEstates,
  sourceOf,
  withEntriesMended,
} from '../repair/random-estates';
import { describeEachEngine, type EngineName, succeeded, temporaryWorkspace } from '../support/e2e';

const { SAFE_ORDER_SEED = '1', SAFE_ORDER_STACKS = '10' } = process.env;
const ESTATES = randomEstates(Number(SAFE_ORDER_SEED), Number(SAFE_ORDER_STACKS));

const WAYS = {
  plain: (files: Files) => files,
  edges: (files: Files) => repaired(files).files,
  anchors: (files: Files) => repaired(files, '--anchors').files,
};

/** Applies the source and then its edit, and returns what the second apply does to the user's resources. */
async function actionsWith(
  fix: (files: Files) => Files,
  engine: EngineName,
  applied = (files: Files) => files,
) {
  const workspace = temporaryWorkspace({ engine });
  const first = fix(sourceOf(ESTATES));
  workspace.write(applied(first));
  succeeded('get', await workspace.run(['get']));
  await workspace.apply();

  workspace.write(applied(withEntriesMended(fix(edited(first, ESTATES)))));
  const plan = await workspace.planJson();
  succeeded('apply', await workspace.run(['apply', 'saved.plan']));
  return plan.resource_changes
    .filter(({ address }) => !address.includes('.safe_order_'))
    .map(({ address, change }) => `${address} ${change.actions.join()}`)
    .sort();
}

test('the source has hazards, and fix repairs most of them', () => {
  const countIn = (files: Files) => check(folder(files)).findings.length;
  const source = sourceOf(ESTATES);
  expect(countIn(WAYS.edges(source))).toBeLessThan(countIn(source) / 2);
});

describeEachEngine('over random source with modules, and later edits', (engine) => {
  let plain: string[];
  beforeAll(async () => {
    plain = await actionsWith(WAYS.plain, engine);
  });

  test.each(['edges', 'anchors'])(
    "%s leave the plan for the user's resources as it is",
    async (way) => {
      expect(await actionsWith(WAYS[way], engine)).toEqual(plain);
    },
  );

  test('control: anchors with create_before_destroy spread it to what a module waits for', async () => {
    const spreading = (files: Files) =>
      Object.fromEntries(
        Object.entries(files).map(([path, text]) => [
          path,
          text.replace(
            /"safe_order_anchor_.*\n/g,
            '$&  lifecycle { create_before_destroy = true }\n',
          ),
        ]),
      );
    const differences = (await actionsWith(WAYS.anchors, engine, spreading)).filter(
      (line) => !plain.includes(line),
    );
    expect(differences).toContainEqual(expect.stringMatching(/_base create,delete$/));
  });
});
