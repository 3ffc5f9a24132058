import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { file, safeOrder } from './harness';

const explain = (log: string | Buffer) => safeOrder('explain', file(log, 'apply.log'));
const reportLog = (name: string) =>
  readFileSync(join(__dirname, '../providers/fixtures/reports', name, 'apply.log'), 'utf8');
/** The same log from a provider that no rule knows. */
const unknownLog = (name: string) =>
  reportLog(name).replace(/\b(aws|azurerm|google|helm|openstack|proxmox)_/g, 'x$1_');
const fieldOf = (label: string, stdout: string) =>
  new RegExp(`^${label}: +(.*(\\n +.*)*)`, 'm').exec(stdout)?.[1];
const error = (address: string, text: string) =>
  `╷\n│ Error: ${text}\n│ \n│   with ${address},\n│   on main.tf line 1:\n╵\n`;
const done = (address: string, id = 'x') =>
  `${address}: Creating...\n${address}: Creation complete after 1s [id=${id}]\n`;

test.each([
  ['aws-dms-task-start-deadline', 'longer than the provider waits', '', 'fixed in its code'],
  ['aws-emr-right-after-policy', 'not taken effect', 'policy_attachment.service', 'Wait'],
  ['aws-group-replaced-while-attached', 'a replacement', '', 'create_before_destroy = true'],
  ['azurerm-backup-lock-lingers', 'still used it', 'backup_container_storage_account', 'Wait'],
  ['azurerm-hub-connection-beside-gateway', 'collided', 'azurerm_firewall.main', 'take turns'],
  ['azurerm-secret-right-after-role', 'not taken effect', 'role_assignment.this', 'after a grant'],
  ['google-peering-outlived-by-sql', 'lets go', 'google_sql_database_instance.main', 'days'],
  ['helm-chart-before-webhook', 'started before', '', 'depends_on on xhelm_release.balancer'],
  [
    'openstack-server-before-subnet',
    'started before',
    '',
    'on xopenstack_networking_subnet_v2.lab',
  ],
  ['proxmox-clones-of-one-template', 'collided', 'module.web.', 'safe-terraform apply'],
])('%s gets a guess that says so: %s', (name, cause, seen, step) => {
  const { stdout } = explain(unknownLog(name));
  expect(stdout).toMatch(new RegExp(`^(A|The log .* a) guess.*${cause}`, 'm'));
  expect(fieldOf('Seen', stdout)).toContain(seen);
  expect(fieldOf('Try', stdout)).toContain(step);
  expect(stdout).not.toMatch(/No rule matches|safe-order fix/);
});

test.each([
  ['azapi-hub-gateway-deadline', 'azapi-gateway-timeout'],
  ['azurerm-hub-connection-beside-gateway', 'virtual-hub-connection-beside-gateway'],
  ['helm-chart-before-webhook', 'helm-webhook-before-charts'],
  ['openstack-server-before-subnet', 'openstack-subnet-before-server'],
  ['azurerm-vault-lock-outlives-endpoint', 'management-lock-last'],
])('%s keeps the remedy of %s', (name, rule) => {
  const { stdout } = explain(reportLog(name));
  expect(stdout).toMatch(new RegExp(`^${rule} `));
  expect(fieldOf('Run', stdout)).toContain('safe-order fix');
});

test.each([
  ['proxmox-clones-of-one-template', "can't lock file"],
  ['helm-chart-before-webhook', 'no endpoints available for service'],
  ['aws-emr-right-after-policy', 'has insufficient EC2 permissions'],
])('the telling part of the error of %s is kept', (name, words) => {
  expect(fieldOf('Failed', explain(unknownLog(name)).stdout)).toContain(words);
});

test.each([
  ['aws-emr-right-after-policy', 'aws-role-policy-before-use'],
  ['azurerm-secret-right-after-role', 'key-vault-grant-before-items'],
])('in %s the order was right, so a guess replaces the remedy of %s', (name, rule) => {
  const { stdout } = explain(reportLog(name));
  expect(stdout).toMatch(new RegExp(`^${rule} `));
  expect(fieldOf('Guess', stdout)).toContain('had not taken effect yet');
  expect(stdout).not.toContain('safe-order fix');
});

test('the error of a delete gets its address from the progress lines', () => {
  const { stdout } = explain(reportLog('azurerm-vault-lock-outlives-endpoint'));
  expect(fieldOf('Failed', stdout)).toBe('module.vault.azurerm_role_assignment.this["app"]');
});

test.each([
  'VcpuLimitExceeded: your quota is 32',
  '409 Conflict: SkuNotAvailable: this size is not available in location westus',
  'polling after Create: the region is restricted',
  'Conflicting configuration arguments',
  'The gate has stopped this apply, so this was not started.',
  'Invalid client secret',
  "InvalidSubnet.Conflict: The CIDR '10.0.0.0/24' conflicts with another subnet",
  'Provider returned invalid result object after apply',
  'No valid credential sources found: context deadline exceeded',
])('"%s" is no race, whatever ran around it', (text) => {
  const log = `${done('x_network.main')}x_box.a[0]: Creating...\n${done('x_box.a[1]')}`;
  const { code, stdout } = explain(log + error('x_box.a[0]', text));
  expect(stdout).toMatch(/^No rule matches 1 error/);
  expect(code).toBe(1);
});

test.each([
  'InvalidBucketName: the name is invalid',
  'AccessDenied',
  'ReservedConcurrentExecutions is invalid for this account',
])('"%s" beside other changes is not called a race', (text) => {
  const log = `${done('x_network.main')}x_box.a[0]: Creating...\n${done('x_box.a[1]')}`;
  expect(explain(log + error('x_box.a[0]', text)).stdout).toMatch(/^The log does not tell/);
});

const VANISHED =
  'Provider produced inconsistent result after apply\n\nWhen applying changes to x_box.a, provider "x" produced an unexpected new value: Root object was present, but now absent.\n\nThis is a bug in the provider.';

test.each([
  ['connection refused', 'had not taken effect'],
  ['Invalid principal in policy: user/agent', 'had not taken effect'],
  ['403: the agent is not of this tenant', 'had not taken effect'],
  ['a box of this name already exists and is pending deletion', 'was not gone yet'],
  ['InvalidRequest: the name is scheduled for deletion', 'was not gone yet'],
  [VANISHED, 'overwritten or not yet visible'],
])('right after another create, "%s" gets a guess', (text, guess) => {
  const log = `${done('x_agent.main')}x_box.a: Creating...\n${error('x_box.a', text)}`;
  expect(explain(log).stdout).toMatch(new RegExp(`^A guess.*${guess}`));
});

test("the engine's complaint of a lost object names it, without the plea for a bug report", () => {
  expect(fieldOf('Failed', explain(`Error: ${VANISHED}`).stdout)).toMatch(/^x_box\.a: .*absent\.$/);
});

test.each([
  '404 Not Found',
  '403 Forbidden',
  'the name already exists',
  '503 Service Unavailable',
  'Unknown error',
  'Invalid client secret',
  'the policy has an invalid member',
  'the cluster name is not available',
])('without progress lines, "%s" is neither called a race nor cleared of being one', (text) => {
  const { stdout } = explain(error('x_box.a', text));
  expect(stdout).toMatch(/^The log (does not|is too short to) tell whether/);
  expect(fieldOf('Try', stdout)).toContain('it is no race');
});

test.each([
  '403 Forbidden: upgrade your plan to use this',
  'a group cannot be made on the free tier',
  'it cannot be deleted while deletion protection is on',
  'this size is deprecated (invalid_input)',
  'HTTP 500: the name is too long',
])('even without progress lines, "%s" is no race', (text) => {
  expect(explain(error('x_box.a', text)).stdout).toMatch(/^No rule matches 1 error/);
});

test('without progress lines, a conflict is not said to have run alone', () => {
  const { stdout } = explain(error('x_box.a', 'IncorrectNetworkStatus'));
  expect(stdout).toMatch(/^A guess.*collided/);
  expect(fieldOf('Try', stdout)).toContain('safe-terraform apply');
});

test('an invalid value that names something new may be a lag', () => {
  const log = `${done('x_app.web', 'app-71')}x_box.a: Creating...\n`;
  const { stdout } = explain(log + error('x_box.a', "'app-71' is not a valid value"));
  expect(fieldOf('Seen', stdout)).toContain('x_app.web, which this apply has made');
});

test.each([
  ['what is inside must first be deleted', /^A guess/],
  ['400 Bad Request', /^The log does not tell/],
])('a delete that ends with "%s" before another has finished names that one', (text, heading) => {
  const log = 'x_db.a: Destroying...\nx_space.a: Destroying...\nx_db.a: Destruction complete\n';
  const { stdout } = explain(log + error('x_space.a', text));
  expect(stdout).toMatch(heading);
  expect(fieldOf('Try', stdout)).toContain('give x_db.a a depends_on');
});

test('a change that finished late, and that the error does not mention, is not blamed', () => {
  const log = `x_app.web: Creating...\n${done('x_disk.data')}${error('x_app.web', 'no such image')}`;
  expect(explain(log).stdout).toMatch(/^The log does not tell/);
  expect(explain(log).stdout).not.toContain('depends_on on x_disk');
});

test('a 404 beside a sibling that passed may be a race', () => {
  const log = `x_box.a[0]: Creating...\n${done('x_box.a[1]')}${error('x_box.a[0]', 'GET: 404')}`;
  expect(explain(log).stdout).toMatch(/^The log does not tell/);
});

test('a 503 right after a create, with nothing beside it, is no collision', () => {
  const log = `${done('x_broker.main')}x_box.a: Creating...\n${error('x_box.a', '503')}`;
  expect(explain(log).stdout).toMatch(/^The log does not tell.*not ready yet/);
});

test('a delete that finds nothing, beside that of a mount, came too late', () => {
  const log = 'x_key.a: Destroying...\nx_mount.a: Destroying...\nx_mount.a: Destruction complete\n';
  const { stdout } = explain(log + error('x_key.a', '404: no handler for route'));
  expect(fieldOf('Try', stdout)).toContain('give it a depends_on on x_mount.a');
});

test("a lost write that the gate has reported counts, despite the engine's success", () => {
  const loss =
    'reported success, but its object is gone. A change that ran beside it may have undone it.';
  const log = `${done('x_box.a')}Apply complete!\nsafe-tofu: create x_box.a ${loss}\n`;
  const { stdout } = explain(log);
  expect(stdout).toMatch(/^A guess.*overwritten/);
  expect(fieldOf('Failed', stdout)).toBe(`x_box.a: ${loss}`);
});

test('a secret that is refused right after it was made has not taken effect', () => {
  const log = `${done('x_app_password.ci')}x_box.a: Creating...\n`;
  const { stdout } = explain(log + error('x_box.a', 'Invalid client secret'));
  expect(fieldOf('Seen', stdout)).toContain('x_app_password.ci had finished');
});

test('a delete that is refused for a reason gets a guess, though the error calls it invalid', () => {
  const { stdout } = explain('Error: DELETE: Invalid input: it cannot be removed as it is on call');
  expect(fieldOf('Try', stdout)).toContain('create_before_destroy');
});

test('a bucket that holds data is no replacement in the wrong order', () => {
  const log = `x_bucket.a: Destroying...\n${error('x_bucket.a', 'the bucket is not empty')}`;
  expect(explain(log).stdout).toMatch(/^No rule matches 1 error/);
});

test('the words after a status are kept, however long the error is before them', () => {
  const text = `sending: status 403: ${'and so on '.repeat(60)}the app is not authorized here`;
  expect(explain(error('x_box.a', text)).stdout).toContain('the app is not authorized here');
});

test('of what finished late, the one that the error speaks of is named', () => {
  const log = `x_app.web: Creating...\n${done('x_disk.data')}${done('x_queue.jobs', 'jobs-7')}`;
  const { stdout } = explain(log + error('x_app.web', 'jobs-7 was not found'));
  expect(fieldOf('Try', stdout)).toContain('depends_on on x_queue.jobs.');
});

test('a create beside the delete of its namesake calls for a moved block', () => {
  const log = 'x_user.old: Destroying... [id=7]\nx_user.new: Creating...\n';
  const { stdout } = explain(
    `${log}x_user.old: Destruction complete after 1s\n${error('x_user.new', 'already exists')}`,
  );
  expect(fieldOf('Try', stdout)).toContain('`moved`');
});

const gone = (address: string, id = 'x') =>
  `${address}: Destroying... [id=${id}]\n${address}: Destruction complete after 1s\n`;
const [CREATE, DELETE] = ['x_box.a: Creating...\n', 'x_box.a: Destroying...\n'];
const UPDATE_PLANNED = '  # x_group.all will be updated in-place\n';
const [FIRM, OPEN] = ['A guess', 'The log does not tell'];

describe.each([
  [
    'it is missing while it is awaited',
    CREATE,
    "waiting for it to become ready: couldn't find it",
    FIRM,
    'not yet visible',
  ],
  ['a lone create fails on a read', CREATE, 'GET /boxes/7: 404', OPEN, 'not yet visible'],
  ['its own kind is missing', CREATE, "The box ID 'b-1' does not exist", FIRM, 'not yet visible'],
  [
    'it cannot be read after its create',
    CREATE,
    'reading after creation: 403',
    FIRM,
    'not yet visible',
  ],
  [
    'a new host does not answer',
    done('x_host.a') + CREATE,
    'failed to connect',
    FIRM,
    'not taken effect',
  ],
  [
    'a new parent is in an invalid state',
    done('x_db.a') + CREATE,
    'invalid status: New',
    FIRM,
    'not taken effect',
  ],
  [
    'a fault quotes a new ID',
    done('x_app.a', '456') + CREATE,
    'POST /apps/456/x: 500',
    FIRM,
    'not taken effect',
  ],
  [
    'a deleted ID is missing',
    gone('x_plan.a', 'old-plan') + CREATE,
    'old-plan not found',
    FIRM,
    'this apply had deleted',
  ],
  [
    'a bare 409 meets a namesake',
    CREATE + gone('x_box.old'),
    '409 Conflict',
    FIRM,
    'old one of that name',
  ],
  [
    'vague words meet a namesake',
    CREATE + gone('x_box.old'),
    'validation failed',
    OPEN,
    'old one of that name',
  ],
  ['a like change has won', CREATE + done('x_box.b'), 'address already in use', OPEN, 'collided'],
  [
    'another write ended late',
    CREATE + done('x_acl.a'),
    'these tags are invalid',
    OPEN,
    'not ready yet',
  ],
  ['unknown words follow a create', done('x_app.a') + CREATE, 'E1042', OPEN, 'not taken effect'],
  ['unknown words follow a delete', gone('x_app.a') + DELETE, 'ports remain', OPEN, 'lets go'],
  [
    'a webhook refuses a delete',
    DELETE + gone('x_app.a'),
    'denied: can not delete it',
    FIRM,
    'still used it',
  ],
  [
    'an update waits for a refused delete',
    UPDATE_PLANNED + DELETE,
    'it is in use',
    FIRM,
    'before the update',
  ],
  [
    'the same with a server fault',
    UPDATE_PLANNED + DELETE,
    'Internal Server Error',
    OPEN,
    'before the update',
  ],
  [
    'the planned update has started',
    `${UPDATE_PLANNED}x_group.all: Modifying...\n${DELETE}`,
    'E1042',
    OPEN,
    'collided',
  ],
  [
    'another type had the name',
    CREATE + gone('x_crate.a', 'shop/web'),
    'shop/web already exists',
    FIRM,
    'old one of that name',
  ],
  [
    'the provider asks for an import',
    done('x_app.a') + CREATE,
    'already exists - import it',
    OPEN,
    'made an object of that name',
  ],
  ['a delete times out', DELETE + gone('x_app.a'), 'timed out', FIRM, 'for other changes'],
  ['a delete finds nothing', gone('x_app.a') + DELETE, 'not found', OPEN, 'deleted first'],
])('where %s', (_, log, text, heading, cause) => {
  test('the guess says so, and how sure it is', () => {
    expect(explain(log + error('x_box.a', text)).stdout).toMatch(
      new RegExp(`^${heading}.*${cause}`),
    );
  });

  test('a lasting error gets none', () => {
    expect(explain(log + error('x_box.a', 'over quota')).stdout).toMatch(/^No rule matches/);
  });
});

test.each([
  ['its parent is missing', CREATE, 'creating box: network n-1 not found'],
  ['nothing else ran', CREATE, 'E1042'],
])('where %s, there is no guess, but a test', (_, log, text) => {
  const { stdout } = explain(log + error('x_box.a', text));
  expect(stdout).toMatch(/^No rule matches/);
  expect(fieldOf('Try', stdout)).toContain('apply again');
});

test('no error is cleared of being a race while another change ran before or beside it', () => {
  const texts = ['E1042', 'is invalid', '403', '404', '409', '500', 'exists already', 'not empty'];
  const others = [done('x_app.a'), gone('x_app.a'), 'x_app.a: Modifying...\n'];
  const logs = [CREATE, DELETE, 'x_box.a: Modifying...\n'].flatMap((own) =>
    others.flatMap((other) => [other + own, own + other]),
  );
  const cleared = logs
    .flatMap((log) => texts.map((text) => log + error('x_box.a', text)))
    .filter((log) => !/^(A|The log .* a) guess/.test(explain(log).stdout));
  expect(cleared).toEqual([]);
});

test('of several deletes that fail, none is named, but their times still count', () => {
  const log = `${gone('x_schema.a')}x_grant.a[0]: Destroying...\nx_grant.a[1]: Destroying...\n`;
  const { stdout } = explain(`${log}Error: no such schema\n\nError: no such schema\n`);
  expect(stdout).toMatch(/^A guess.*deleted first/);
  expect(fieldOf('Failed', stdout)).toBe('no such schema');
});

test('a data source that finds nothing may have been read too early', () => {
  const { stdout } = explain(error('module.a.data.x_box.a', 'no such box'));
  expect(fieldOf('Try', stdout)).toMatch(/give the data source a depends_on on it\.$/);
});

test('-json gives the same guess as the text', () => {
  const event = (message: string) => JSON.stringify({ '@level': 'info', '@message': message });
  const progress = `x_app.web: Creating...\n${done('x_queue.jobs')}`;
  const diagnostic = { severity: 'error', summary: 'no such queue', address: 'x_app.web' };
  const events = [...progress.trim().split('\n').map(event), JSON.stringify({ diagnostic })];
  expect(explain(events.join('\n')).stdout).toBe(
    explain(progress + error('x_app.web', 'no such queue')).stdout,
  );
});

describe.each<[string, (unit: string, line: string) => string]>([
  ['text', (unit, line) => `10:00:00.1 STDERR [${unit}] tofu: ${line}`],
  ['key-value', (unit, line) => `time=1 level=stderr prefix=${unit} tf-path=tofu msg=${line}`],
  ['JSON', (unit, msg) => JSON.stringify({ level: 'stderr', 'working-dir': unit, msg })],
])("Terragrunt's %s lines", (_, print) => {
  const linesOf = (unit: string, address: string, text: string) =>
    `${address}: Creating...\n${error(address, text)}`.split('\n').map((line) => print(unit, line));
  const app = linesOf('prod/app', 'x_rule.web', 'the firewall is busy');
  const db = linesOf('prod/db', 'postgresql_grant.read', 'tuple concurrently updated');
  const interleaved = app.flatMap((line, at) => [line, db[at]]).join('\n');

  test('are read unit by unit, and keep its name', () => {
    const { stdout } = explain(interleaved);
    expect(stdout).toContain('Failed:     [prod/db] postgresql_grant.read\n');
    expect(stdout).toContain('Failed:     [prod/app] x_rule.web: the firewall is busy\n');
    expect(stdout).toContain('`dependencies` block');
  });

  test('count once what the summary repeats', () => {
    const box = error('x_rule.web', 'the firewall is busy').replace(/^/gm, '  ');
    const summary = `\n* Failed to execute "tofu apply" in ./prod/app/.terragrunt-cache/a/b\n${box}exit status 1\n`;
    expect(explain(interleaved + summary).stdout).toBe(explain(interleaved).stdout);
  });
});

test("a service's own `Error:` within a box is no second error", () => {
  const { stdout } = explain(error('x_box.a', 'granting\n│ Error: the role is busy'));
  expect(fieldOf('Failed', stdout)).toBe('x_box.a: granting Error: the role is busy');
});

test('what has failed again alone, through the gate, is no collision', () => {
  const log = `x_box.a: Creating...\n${done('x_box.b')}`;
  const again = 'safe-tofu: create x_box.a failed again on its second try, alone.\n';
  const end = 'Error: it is busy\n\n  with x_box.a,\nsafe-tofu: 2 changes, 1 retry.\n';
  expect(explain(log + end).stdout).toMatch(/^A guess.*collided/);
  const { stdout } = explain(log + again + end);
  expect(stdout).toMatch(/^A guess.*something else was changing/);
  expect(fieldOf('Failed', stdout)).toBe('x_box.a: it is busy');
});

test('a log that starts within an error is still explained', () => {
  const whole = error('postgresql_grant.read', 'granting\n│ pq: tuple concurrently updated');
  const { stdout } = explain(whole.split('\n').slice(2).join('\n'));
  expect(stdout).toMatch(/^postgresql-grants .*\n\nFailed: +postgresql_grant.read\n/);
});

test('the tail of a warning is no error', () => {
  const failure = error('postgresql_grant.read', 'tuple concurrently updated');
  expect(explain(`│ will be removed in 5.0.\n╵\n${failure}`).stdout).toBe(explain(failure).stdout);
});

test.each([
  ['a plan', '{"format_version":"1.2","variables":{"key":{"value":"hunter2"}}}', 2],
  ['a state', '{\n  "version": 4,\n  "terraform_version": "1.9.0",\n  "x": "hunter2"\n}', 2],
  ['a binary plan', 'PK\x03\x04\0\0hunter2', 2],
  ['variables', 'password = "hunter2"\n', 1],
  ['variables that read like an error', 'password = "hunter2"\nconflict = true\n', 1],
  ['a signed URL', error('x_blob.a', 'GET https://me:hunter2@a.example/b?sig=hunter2: failed'), 1],
])('the secret in %s is not printed', (_, text, exitCode) => {
  const { code, stdout, stderr } = explain(text);
  expect(stdout + stderr).not.toContain('hunter2');
  expect(code).toBe(exitCode);
});

function poolsEndingAfter(...minutes: number[]): string {
  const pool = (at: number) => `azurerm_kubernetes_cluster_node_pool.zone[${at}]`;
  const starts = minutes.map((_, at) => `${pool(at)}: Creating...\n`);
  const ends = minutes.map((each, at) => `${pool(at)}: Creation complete after ${each}m2s\n`);
  return [...starts, ...ends].join('');
}

test('pools that ran side by side are no queue', () => {
  expect(explain(poolsEndingAfter(6, 7, 7, 9)).stdout).toContain('holds no error');
});

test.each([
  [
    'kusto-cluster-writes',
    error(
      'module.link["a"].azurerm_kusto_cluster_managed_private_endpoint.this',
      `Code="ServiceIsInMaintenance" Message="[Conflict] Cluster 'a' is in process of maintenance for a short period."`,
    ),
  ],
  [
    'aks-extension-timeout',
    'Error: deleting Scoped Extension (Scope: "/subscriptions/1/resourceGroups/g/providers/Microsoft.ContainerService/managedClusters/a"\nExtension Name: "flux"): polling after Delete: context deadline exceeded',
  ],
  [
    'aks-extension-timeout',
    'Error: deleting Scoped Extension … polling after Delete: context deadline exceeded',
  ],
  [
    'aks-authorized-ip-ranges',
    'Error: waiting for creation of Managed Kubernetes Cluster "a" (Resource Group "g"): Code="CreateVMSSAgentPoolFailed" Message="Unable to establish connection from agents to Kubernetes API server. VM has reported a failure when processing extension \'vmssCSE\'. exit status=51"',
  ],
  ['aks-node-pool-subnet-queue', poolsEndingAfter(7, 14, 21, 28)],
  [
    'maas-machine-before-instance',
    error('maas_instance.a', 'ServerError: 409 Conflict (No machine available.)'),
  ],
])('%s is named from the log of its founding report', (rule, log) => {
  expect(explain(log).stdout).toMatch(new RegExp(`^${rule} `));
});

const deleted = (address: string, id: string) =>
  `${address}: Destroying... [id=${id}]\n${address}: Destruction complete after 1s\n`;
const failed = (address: string, text: string) =>
  `${address}: Creating...\n${error(address, text)}`;

test.each([
  ['not taken effect', done('x_server.a') + failed('x_disk.b', 'The server is locked')],
  ['something else was changing', done('x_tag.a') + failed('x_disk.b', 'The server is locked')],
  ['lets go', deleted('x_disk.b', 'disk') + failed('x_disk.b', '409 Conflict')],
  [
    'what held it was deleted first',
    `x_key.b: Destroying... [id=vault/key]\n${deleted('x_vault.a', 'vault')}Error: error deleting`,
  ],
  [
    'something still used it',
    `x_vault.a: Destroying... [id=vault]\n${deleted('x_key.b', 'vault/key')}Error: error deleting`,
  ],
])('what went on just before or beside a failure tells its cause: %s', (cause, log) => {
  expect(explain(log).stdout).toMatch(new RegExp(`guess.*${cause}`));
});

test('an ID that is only the start of a word in the error is not blamed', () => {
  const late = done('x_a.a', 'shop') + done('x_b.b', 'shopdb');
  const log = `x_c.c: Creating...\n${late}${error('x_c.c', '"shopdb" does not exist')}`;
  expect(fieldOf('Try', explain(log).stdout)).toContain('depends_on on x_b.b.');
});

describe.each([
  'the disk is already attached',
  '409 Conflict: the disk is already attached to another server',
  'VolumeInUse: vol-1 is already attached to an instance',
  'Resource.AlreadyAssociated: network n-1 already has a gateway attached',
])('"%s"', (text) => {
  const guessAfter = (log: string, more = '') =>
    explain(log + error('x_box.a', text + more)).stdout;

  test('is no collision, though a like change has passed beside it', () => {
    expect(guessAfter(CREATE + done('x_box.b'))).toMatch(/^A guess.*attached already/);
    expect(guessAfter('')).toMatch(/^A guess.*attached already/);
  });

  test('is still a race beside the delete of the old attachment, or other work', () => {
    expect(guessAfter(CREATE + gone('x_box.old'))).toMatch(/^A guess.*old one/);
    expect(guessAfter(CREATE + done('x_box.b'), ', which is in progress')).toContain('collided');
  });
});
