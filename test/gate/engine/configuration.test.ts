import { Configuration } from '../../../lib/gate/engine/configuration';
import { parseInvocation } from '../../../lib/gate/engine/invocation';
import { folder } from '../../cli/harness';

const call = (name) => `module "${name}" {\n  source = "./${name}"\n}\n`;
const PROVISIONED = 'resource "x_item" "a" {\n  provisioner "local-exec" {}\n}\n';

// A provisioner, seen or unseen, keeps the gate from giving the engine slots for waiting changes.
test.each([
  ['is read', { 'a/b/main.tf': '' }, true, false],
  ['has a provisioner', { 'a/b/main.tf': PROVISIONED }, true, true],
  ['is missing', {}, false, true],
])('a module within a module that %s', (_, files, isWhole, mayHaveProvisioners) => {
  const path = folder({ 'main.tf': call('a'), 'a/main.tf': call('b'), ...files });
  const configuration = new Configuration('terraform', parseInvocation(['apply'], {}, path));
  expect(configuration).toMatchObject({ isWhole, mayHaveProvisioners });
});
