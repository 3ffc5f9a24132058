// Terraform keeps a resource's old edges in state, so a chain cannot be reordered in the apply that
// replaces its members. These are the changes that reorder one, with the ways out that the docs give.
import { NullProvider } from '@cdktf/provider-null/lib/provider';
import { TerraformResource, type TerraformStack } from 'cdktf';
import { OperationQueue } from 'cdktf-safe-order';
import { safeOrder } from '../cli/harness';
import { describeEachEngine, temporaryWorkspace } from '../support/e2e';

type Link = 'none' | 'a reads b' | 'b reads a' | 'x reads b' | 'x reads a';
type Change = readonly [before: Link, after: Link];

const REORDERING: Change[] = [
  ['none', 'a reads b'],
  ['a reads b', 'none'],
  ['x reads b', 'none'],
];
const CREATE_FIRST_READER: Change = ['none', 'x reads b'];
const ALL = [...REORDERING, CREATE_FIRST_READER];
const HARMLESS: Change[] = [
  ['none', 'b reads a'],
  ['b reads a', 'none'],
  ['none', 'x reads a'],
  ['x reads a', 'none'],
];

/** `a` and `b` are queued. `x` is not, and has create_before_destroy. */
function declare(
  stack: TerraformStack,
  id: string,
  link: Link,
  version: number,
  isQueued: boolean,
) {
  const [a, b, x] = [...'abx'].map(
    (name) =>
      new TerraformResource(stack, `${id}_${name}`, {
        terraformResourceType: 'terraform_data',
        lifecycle: { createBeforeDestroy: name === 'x' },
      }),
  );
  for (const member of [a, b]) member.addOverride('triggers_replace', version);
  const [reader, , read] = link.split(' ').map((name) => ({ a, b, x })[name]);
  if (read) reader?.addOverride('input', read.getStringAttribute('id'));
  if (isQueued) OperationQueue.of(stack, id).add(a, b);
}

describeEachEngine('a change of references while both members are replaced', (engine) => {
  async function applied(changes: Change[], isQueued = true) {
    const workspace = temporaryWorkspace({ engine });
    const synth = (side: 0 | 1, version: number) =>
      workspace.synthBare((stack) => {
        new NullProvider(stack, 'null');
        changes.forEach((change, n) => declare(stack, `case${n}`, change[side], version, isQueued));
      });
    synth(0, 1);
    await workspace.apply();
    synth(1, 2);
    return { workspace, synth };
  }

  test('passes where the chain keeps its order', async () => {
    await (await applied(HARMLESS)).workspace.apply();
  });

  test('fails before anything changes where it does not, and passes in two applies', async () => {
    const { workspace, synth } = await applied(ALL);
    const before = workspace.state();
    const { flat } = await workspace.tryApply();
    expect(flat).toContain('Error: Cycle');
    expect(ALL.filter((_, n) => !flat.includes(`case${n}_a`))).toEqual([]);
    expect(workspace.state()).toEqual(before);

    for (const version of [1, 2]) {
      synth(1, version);
      await workspace.apply();
    }
  });

  test('passes with -refresh=false, unless a create-first reader arrives', async () => {
    const args = ['-refresh=false'];
    await (await applied(REORDERING)).workspace.apply({ args });
    const { workspace } = await applied([CREATE_FIRST_READER]);
    expect((await workspace.tryApply({ args })).flat).toContain('Error: Cycle');
  });

  test('control: passes without a queue', async () => {
    await (await applied(ALL, false)).workspace.apply();
  });
});

test('explain Cycle gives both ways out', () => {
  expect(safeOrder('explain', 'Cycle').stdout).toMatch(/then the replacements.*-refresh=false/s);
});
