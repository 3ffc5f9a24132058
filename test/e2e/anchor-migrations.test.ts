// Anchors that have changed since release dacddd4, over the state that its output leaves.
import { safeOrder } from '../cli/harness';
import { repaired } from '../cli/hcl';
import { describeEachEngine, succeeded, temporaryWorkspace } from '../support/e2e';

const SETTINGS = { rules: [{ id: 'ours', takesTurns: { terraform_data: ['input'] } }] };

/** `m/main.tf` is what the release's `fix --anchors` wrote. */
const SPREADING = {
  'safe-order.json': SETTINGS,
  'main.tf': `variable "size" {
  default = 1
}

resource "null_resource" "base" {
  triggers = { size = var.size }
}

module "m" {
  source     = "./m"
  depends_on = [null_resource.base]
}
`,
  'm/main.tf': `resource "terraform_data" "a" {
  input = "p"

  depends_on = [null_resource.safe_order_anchor_p_3beaeeda]
}
resource "terraform_data" "b" {
  input = "p"

  depends_on = [terraform_data.a]
}

resource "null_resource" "safe_order_anchor_p_3beaeeda" {
  # Keeps removals apart from additions. Run \`safe-order fix --anchors\` when the members change.
  triggers = { members = "terraform_data.a,terraform_data.b" }

  lifecycle {
    create_before_destroy = true
  }
}
`,
};
const OLD_ANCHOR = 'module.m.null_resource.safe_order_anchor_p_3beaeeda';
const NEW_ANCHOR = 'module.m.terraform_data.safe_order_anchor_p_3beaeeda';
const RESIZED = { args: ['-var', 'size=2'] };

const input = '${sensitive("hunter")}';
const GENERATED = { resource: { terraform_data: { a: { input }, b: { input } } } };
/** What the release's `fix` made of it. */
const NAMED_BY_SECRET = {
  resource: {
    terraform_data: {
      a: { input, depends_on: ['null_resource.safe_order_anchor_hunter_901e5aef'] },
      b: { input, depends_on: ['terraform_data.a'] },
    },
    null_resource: {
      safe_order_anchor_hunter_901e5aef: {
        triggers: { members: 'terraform_data.a,terraform_data.b' },
        lifecycle: { create_before_destroy: true },
      },
    },
  },
};

describeEachEngine('over the state of the release', (engine) => {
  async function applied(files) {
    const workspace = temporaryWorkspace({ engine });
    workspace.write(files);
    succeeded('get', await workspace.run(['get']));
    await workspace.apply();
    const actions = async (options?) =>
      (await workspace.planJson(options)).resource_changes
        .filter(({ change }) => change.actions[0] !== 'no-op')
        .map(({ address, change }) => `${address} ${change.actions.join()}`)
        .sort();
    return { workspace, actions };
  }

  test('a spreading anchor gives way, and a later replacement deletes first again', async () => {
    const { workspace, actions } = await applied(SPREADING);
    expect(await actions(RESIZED)).toEqual(['null_resource.base create,delete']);

    workspace.write(repaired(SPREADING, '--anchors').files);
    expect(await actions()).toEqual([`${OLD_ANCHOR} delete`, `${NEW_ANCHOR} create`]);
    await workspace.apply();
    expect(await actions(RESIZED)).toEqual(['null_resource.base delete,create']);
    await workspace.apply(RESIZED);
  });

  test("with a replacement pending, the remedy's `state rm` avoids the Cycle", async () => {
    const { workspace } = await applied(SPREADING);
    workspace.write(repaired(SPREADING, '--anchors').files);
    expect((await workspace.tryApply(RESIZED)).stderr).toContain('Cycle');

    succeeded('state rm', await workspace.run(['state', 'rm', OLD_ANCHOR]));
    await workspace.apply(RESIZED);
  });

  test('an anchor that a secret named is moved, and nothing changes', async () => {
    const { workspace, actions } = await applied({ 'main.tf.json': NAMED_BY_SECRET });
    const path = `${workspace.dir}/main.tf.json`;
    workspace.write({ 'main.tf.json': GENERATED, 'safe-order.json': SETTINGS });
    expect(safeOrder('fix', path, '--out', path).code).toBe(0);

    expect(await actions()).toEqual([]);
    await workspace.apply();
    const names = workspace.state().resources.map(({ name }) => name);
    expect(names.sort()).toEqual(['a', 'b', 'safe_order_anchor_sensitive_901e5aef']);
  });
});
