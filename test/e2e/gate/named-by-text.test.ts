import { startConsul } from '../../support/gate/servers';
import { describeWithTools } from './site';

const late = (name: string) => `
resource "terraform_data" "pause" {
  provisioner "local-exec" { command = "sleep 1" }
}
resource "consul_acl_policy" "late" {
  name       = "${name}"
  rules      = ""
  depends_on = [terraform_data.pause]
}
resource "consul_acl_token" "early" {
  policies = ["${name}"]
}
`;

describeWithTools('a parent that is named by text, on a real Consul server', () => {
  test('is waited for through the gate, with no second try, and not without it', async () => {
    const consul = await startConsul();
    try {
      const gated = await consul.workspace(late('gated'), { gated: true }, { secondTry: false });
      expect((await gated.apply()).stderr).toContain('(parent-named-by-text)');
      const plain = await consul.workspace(late('plain'));
      expect((await plain.tryApply()).flat).toContain('No such ACL policy');
    } finally {
      await consul.stop();
    }
  });
});
