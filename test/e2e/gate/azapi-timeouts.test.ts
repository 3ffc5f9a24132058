// azapi is not among the test programs. This provider has its name, and reads and echoes the
// `timeouts` block as azapi's source does. The engine refuses a result that differs from the plan.
import { describeEachEngine } from '../../support/e2e';
import { ownSite } from './own-site';

const gateway = (location, more = '') => `
resource "azapi_resource" "gateway" {
  type      = "Microsoft.Network/virtualNetworkGateways@2024-05-01"
  name      = "hub"
  parent_id = "/subscriptions/one/resourceGroups/rg"
  location  = "${location}"
  body      = { timeouts = null }
  ${more}
}`;

async function site(options, version = '2.9.0') {
  const seen = [];
  const note = (operation) => (values) => {
    seen.push(values.timeouts?.[operation] ?? 'default');
    return { id: `${values.parent_id}/providers/Microsoft.Network/virtualNetworkGateways/hub` };
  };
  const azapi_resource = {
    attributes: {
      ...{ type: {}, name: {}, parent_id: {}, location: {}, body: { type: ['map', 'string'] } },
      timeouts: { block: { create: {}, read: {}, update: {}, delete: {} } },
    },
    ...{ create: note('create'), update: note('update'), delete: note('delete') },
  };
  const definition = { name: 'azapi', version, resources: { azapi_resource } };
  const workspace = await ownSite(definition, gateway('west'), options);
  const stored = () => workspace.state().resources[0].instances[0].attributes;
  return { seen, workspace, stored };
}

describeEachEngine("azapi's timeouts", (engine) => {
  test("are lengthened where the user has set none, and the state is the plain engine's", async () => {
    const [gated, plain] = await Promise.all([site({ engine }), site({ engine, gated: false })]);
    for (const more of ['', 'timeouts { update = "2h" }', 'timeouts { read = "1m" }']) {
      for (const { workspace } of [gated, plain]) {
        workspace.declare(gateway(`place ${more.length}`, more));
        await workspace.apply();
      }
      expect(gated.stored()).toEqual(plain.stored());
    }
    await Promise.all([gated.workspace.destroy(), plain.workspace.destroy()]);
    expect(gated.seen).toEqual(['5400s', '2h', '5400s', '5400s']);
    expect(plain.seen).toEqual(['default', '2h', 'default', 'default']);
  });

  test('are left alone in a release whose block has other arguments', async () => {
    const { seen, workspace } = await site({ engine }, '1.13.1');
    await workspace.apply();
    expect(seen).toEqual(['default']);
  });
});
