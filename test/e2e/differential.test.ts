import { NullProvider } from '@cdktf/provider-null/lib/provider';
import {
  declareParts,
  type Order,
  randomStacks,
  showModules,
  writeModules,
} from '../repair/harm/random-stacks';
import { describeEachEngine, type EngineName, succeeded, temporaryWorkspace } from '../support/e2e';

const { SAFE_ORDER_SEED = '9', SAFE_ORDER_STACKS = '16' } = process.env;
const STACKS = randomStacks(Number(SAFE_ORDER_SEED), Number(SAFE_ORDER_STACKS));

/** Applies the stacks, and returns what the plan for their changes does to the user's resources. */
async function actionsWith(order: Order, engine: EngineName): Promise<string[]> {
  const workspace = temporaryWorkspace({ engine });
  const synth = (isChanged: boolean) =>
    workspace.synthBare((stack) => {
      new NullProvider(stack, 'null');
      showModules(stack);
      STACKS.forEach((parts, n) => declareParts(stack, `s${n}`, parts, { isChanged, order }));
    });
  writeModules(workspace.dir, ['unread']);
  synth(false);
  succeeded('get', await workspace.run(['get']));
  await workspace.apply();
  synth(true);
  return (await workspace.planJson()).resource_changes
    .filter(({ address }) => !address.includes('.safe_order_'))
    .map(({ address, change }) => `${address} ${change.actions.join()}`)
    .sort();
}

describeEachEngine('over random stacks and later changes', (engine) => {
  let unordered: string[];
  beforeAll(async () => {
    unordered = await actionsWith('none', engine);
  });

  test('the changes are of every kind', () => {
    expect(new Set(unordered.map((line) => line.split(' ')[1]))).toEqual(
      new Set(['no-op', 'create', 'update', 'delete', 'read', 'delete,create', 'create,delete']),
    );
  });

  test("our order leaves the plan for the user's resources as it is", async () => {
    expect(await actionsWith('library', engine)).toEqual(unordered);
  });

  test('control: a plain chain defers reads, replaces resources and spreads create-first', async () => {
    const differences = (await actionsWith('plain chain', engine))
      .filter((line) => !unordered.includes(line))
      .map((line) => line.split(' ')[1]);
    expect(differences).toEqual(expect.arrayContaining(['read', 'delete,create', 'create,delete']));
  });
});
