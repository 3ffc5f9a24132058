// The rules for lost writes, on real servers: the source as written fails or loses, and after `fix` does not.
import { check, safeOrder } from '../cli/harness';
import { startConsul, startVault } from '../support/gate/servers';
import type { Server } from '../support/gate/servers';
import { describeWithTools } from './gate/site';

const NAMES = ['a', 'b', 'c', 'd', 'e', 'f', 'g', 'h'];

const attachments = (token: string) =>
  NAMES.map(
    (name) => `
resource "consul_acl_token_policy_attachment" "${name}" {
  token_id = "${token}"
  policy   = "${name}"
}
`,
  ).join('');

const aliasedPolicies = (server: Server, group: string) =>
  NAMES.map(
    (name) => `
${server.provider.replace(/^[^]*(provider "vault" \{)/, `$1\n  alias = "${name}"`)}
resource "vault_identity_group_policies" "${name}" {
  provider  = vault.${name}
  group_id  = "${group}"
  exclusive = false
  policies  = ["${name}"]
}
`,
  ).join('');

/** How many of the writes a new parent holds after one apply. */
async function storedBy(server: Server, newParent, rule: string, isFixed: boolean) {
  const { hcl, stored } = await newParent();
  const workspace = await server.workspace(hcl);
  expect(check(workspace.dir).findings).toMatchObject([{ rule }]);
  if (isFixed) {
    expect(safeOrder('fix', workspace.dir, '--write').code).toBe(0);
    await workspace.apply();
  } else await workspace.tryApply();
  return stored();
}

/** A race is not lost every time. */
async function expectCure(server: Server, rule: string, newParent) {
  try {
    expect(await storedBy(server, newParent, rule, true)).toBe(NAMES.length);
    let fewest = NAMES.length;
    for (let run = 0; run < 15 && fewest === NAMES.length; run++)
      fewest = await storedBy(server, newParent, rule, false);
    expect(fewest).toBeLessThan(NAMES.length);
  } finally {
    await server.stop();
  }
}

describeWithTools('writes that a provider loses', () => {
  test("Consul's attachments on one token", async () => {
    const consul = await startConsul();
    for (const Name of NAMES) await consul.api('acl/policy', 'PUT', { Name });
    await expectCure(consul, 'consul-attachments', async () => {
      const { AccessorID } = await consul.api('acl/token', 'PUT', {});
      const stored = async () => (await consul.api(`acl/token/${AccessorID}`)).Policies.length;
      return { hcl: attachments(AccessorID), stored };
    });
  }, 180_000);

  test("a Vault group's policies, through aliases", async () => {
    const vault = await startVault();
    await expectCure(vault, 'vault-shared-lists', async () => {
      const { id } = (await vault.api('identity/group', 'POST', {})).data;
      const stored = async () => (await vault.api(`identity/group/id/${id}`)).data.policies.length;
      return { hcl: aliasedPolicies(vault, id), stored };
    });
  }, 180_000);
});
