import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { unguardedEngineCall } from '../../../lib/gate/engine/engine-calls';
import { ModuleReader } from '../../../lib/sources/module-reader';

const folder = mkdtempSync(join(tmpdir(), 'engine-calls-'));
afterAll(() => rmSync(folder, { recursive: true }));
mkdirSync(join(folder, 'inner'));
writeFileSync(join(folder, 'inner/up.sh'), 'set -e\n/opt/tofu apply');
writeFileSync(join(folder, 'inner/note.sh'), '# /opt/tofu apply runs this\ndate');
writeFileSync(join(folder, 'locals.tf'), 'locals {\na = local.b\nb = "/opt/terraform init"\n}');

function isFound(command, isShadowed = false, type = 'local-exec') {
  const resource = { terraform_data: { a: { provisioner: [{ [type]: { command } }] } } };
  writeFileSync(join(folder, 'main.tf.json'), JSON.stringify({ resource }));
  const module = new ModuleReader().moduleIn(folder);
  return unguardedEngineCall([module], { folder, isShadowed }) !== undefined;
}

test.each([
  '/usr/bin/terraform apply',
  '"./bin/tofu" -chdir=inner init',
  '/opt/tofu -chdir="inner" apply',
  'run(["/opt/tofu",\n"apply"])',
  'cd inner\nterraform_1.5.7 plan',
  '${var.terraform_binary} destroy',
  '"$TF_BIN" apply',
  '$(which terraform) apply; export PATH=/opt:$PATH',
  'mise exec -- terraform apply',
  '${local.a}',
  'sh ${path.module}/inner/up.sh',
  'cd inner && ./up.sh',
])('%j would get past the stand-ins', (command) => {
  expect([isFound(command), isFound(command, false, 'remote-exec')]).toEqual([true, false]);
});

test.each(['terraform apply', 'date\ntofu init', 'terragrunt run --all apply'])(
  '%j would only behind a shim',
  (command) => {
    expect([isFound(command), isFound(command, true)]).toEqual([false, true]);
  },
);

test.each([
  'unset TF_REATTACH_PROVIDERS; /usr/bin/terraform apply',
  '/usr/bin/safe-terraform apply',
  '/usr/bin/terraform output -json',
  '$KUBECTL apply -f ../terraform/a.yaml',
  '$PLATFORM deploy',
  'cd ../terraform && make plan',
  'cd ../terraform\ntest -f a',
  `run(["ls",${'"-a",'.repeat(60)}"x"])`,
  'inner/note.sh </dev/zero',
])('%j is harmless', (command) => {
  expect(isFound(command, true)).toBe(false);
});
