import { spawnSync } from 'node:child_process';
import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { reportedRules, typesOf } from '../../lib/cli/catalogue';
import { parseLog } from '../../lib/sources/log/read-log';
import { SAVED_AS } from './encodings';
import { check, file, KUSTO, safeOrder } from './harness';

const rulesIn = (stdout: string) => stdout.match(/^[\w-]+(?= \(\w+\)$)/gm) ?? [];
const explainLog = (log: string | Buffer) => safeOrder('explain', file(log, 'apply.log'));

/** As `-no-color` prints an error. */
function plain(address: string, summary: string, ...detail: string[]): string {
  const [type, name] = address
    .replace(/\[.*?\]/g, '')
    .split('.')
    .slice(-2);
  const block = `resource "${type}" "${name}"`;
  const place = [`  with ${address},`, `  on main.tf line 7, in ${block}:`, `   7: ${block} {`];
  return ['', `Error: ${summary}`, '', ...place, '', ...detail, ''].join('\n');
}

const eachLine = (text: string, change: (line: string, at: number) => string) =>
  text.split('\n').map(change).join('\n');
const boxed = (error: string) => `╷\n${eachLine(error.trim(), (line) => `│ ${line}`)}\n╵\n`;

const SECRET = 'module.app["a.b"].azurerm_key_vault_secret.token';
const BUCKET = 'aws_s3_bucket.logs';
const ERRORS = [
  [
    SECRET,
    'checking for a Secret',
    'Message="Caller is not authorized',
    'to perform action on resource."',
  ],
  [BUCKET, 'creating S3 Bucket (logs): BucketAlreadyExists'],
] as const;
const PROGRESS = `${SECRET}: Creating...\n  + note = "ServiceIsInMaintenance"\n`;
const WARNING = '\nWarning: Deprecated\n\nScopeLocked is now spelled differently.\n';
const errors = ERRORS.map(([address, summary, ...detail]) => plain(address, summary, ...detail));
const NO_COLOR = PROGRESS + errors.join('') + WARNING;
const BOXES = PROGRESS + [...errors, WARNING].map(boxed).join('');
const COLOURED = BOXES.replace(/[╷│╵]|Error: /g, '\x1b[31m$&\x1b[0m\x1b[0m');
const EVENTS = [
  { '@level': 'info', '@message': `${SECRET}: Creation errored after 1s`, type: 'apply_errored' },
  { '@level': 'warn', diagnostic: { severity: 'warning', summary: 'ScopeLocked' } },
  ...ERRORS.map(([address, summary, ...detail]) => ({
    '@level': 'error',
    '@message': `Error: ${summary}`,
    diagnostic: { severity: 'error', summary, detail: detail.join(' '), address },
  })),
];
const JSON_LINES = EVENTS.map((event) => `${JSON.stringify(event)}\n`).join('');
const time = (at: number) => `2026-01-02T03:04:05.${1000 + at}Z`;

const LOGS: Record<string, string | Buffer> = {
  '-no-color': NO_COLOR,
  'a terminal': COLOURED,
  'a copy from a terminal': BOXES,
  'colours without their escapes': COLOURED.replaceAll('\x1b', ''),
  'a console with code page 437': COLOURED.replace(
    /[╷│╵]/g,
    (bar) => `Γ${bar === '│' ? 'öé' : 'ò╖'}`,
  ),
  'a console without box characters': BOXES.replace(/[╷│╵]/g, '?'),
  'GitHub Actions': eachLine(COLOURED, (line, at) => `deploy\tRun apply\t${time(at)} ${line}`),
  'Jenkins, without colour': eachLine(NO_COLOR, (line, at) => `[${time(at)}] ${line}`),
  Terragrunt: eachLine(BOXES, (line, at) => `10:00:${at}.1 STDERR tofu: ${line}`),
  "Terragrunt's JSON lines": `${JSON.stringify({ level: 'stderr', msg: COLOURED })}\n`,
  'a terminal that left a NUL': BOXES.replace('Caller', 'Cal\0ler'),
  'a file that was truncated while it was written': '\0'.repeat(5000) + BOXES,
  'a job that adds errors of its own': `${BOXES}Error: Terraform exited with code 1.\n##[error]Error: The process '/bin/terraform' failed with exit code 1\nError: Process completed with exit code 1.\n`,
  'a wrapper that repeats the errors': BOXES + BOXES.replace(PROGRESS, ''),
  'cdktf deploy': eachLine(BOXES, (line) => `platform  ${line}`),
  'cdktf deploy, which names its stack once': eachLine(BOXES, (line) =>
    line.includes('Error: checking') ? `platform  ${line}` : `          ${line}`,
  ),
  'a quotation': eachLine(BOXES, (line) => `> ${line}`.trimEnd()),
  'a workflow command': `::error::${BOXES.replaceAll('\n', '%0A')}`,
  '-json': JSON_LINES,
  '-json in CI': eachLine(JSON_LINES, (line, at) => `${time(at)} ${line}`),
  '-json through jq': EVENTS.map((event) => JSON.stringify(event, null, 2)).join('\n'),
  '-json through jq --slurp': JSON.stringify(EVENTS, null, 2),
  ...Object.fromEntries(Object.entries(SAVED_AS).map(([name, save]) => [name, save(NO_COLOR)])),
  "PowerShell's UTF-16 of -json": SAVED_AS["PowerShell's UTF-16"](JSON_LINES),
};

test.each(Object.entries(LOGS))('a log from %s gives the same answer', (_, log) => {
  const { code, stdout } = explainLog(log);
  expect(code).toBe(0);
  expect(rulesIn(stdout)).toEqual(['key-vault-grant-before-items']);
  expect(stdout).toContain(`Failed:     ${SECRET}\n`);
  expect(stdout).toContain(`\n\nFailed:     ${BUCKET}: creating S3 Bucket`);
  expect(stdout).toBe(explainLog(NO_COLOR).stdout);
});

test('a log comes from a pipe', () => {
  const main = join(__dirname, '../../dist/cli/main.js');
  const { stdout } = spawnSync(process.execPath, [main, 'explain', '-'], { input: COLOURED });
  expect(rulesIn(String(stdout))).toEqual(['key-vault-grant-before-items']);
});

test('older engines name the resource in other ways', () => {
  const listed = `Error: Error applying plan:

1 error(s) occurred:

* module.db.postgresql_grant.read: 1 error(s) occurred:

* postgresql_grant.read: pq: tuple concurrently updated`;
  const placed = 'Error: 404 Not Found\n\n  on a.tf line 1, in resource "github_branch" "next":';
  expect(parseLog(listed).failures.map(({ address }) => address)).toEqual([
    'postgresql_grant.read',
  ]);
  expect(parseLog(placed).failures.map(({ address }) => address)).toEqual(['github_branch.next']);
});

const azapi = (path: string, text: string) =>
  `creating Resource: (ResourceId "/subscriptions/1/resourceGroups/g/providers/Microsoft.${path}" / Api Version "1"): ${text}`;

test.each([
  [
    'azurerm_key_vault_key',
    'StatusCode=403 Code="Forbidden"',
    'key-vault-endpoint-before-items key-vault-grant-before-items',
  ],
  [
    'azurerm_key_vault_key',
    'StatusCode=403 ForbiddenByFirewall',
    'key-vault-endpoint-before-items',
  ],
  ['azurerm_app_configuration_key', 'Code="Forbidden"', 'app-configuration-role-before-keys'],
  ['google_sql_user', 'Error 409: busy, operationInProgress', 'google-operation-in-progress'],
  ['azurerm_mysql_flexible_database', 'Status: "ServerIsBusy"', 'mysql-flexible-server-children'],
  ['azurerm_virtual_machine_extension', 'Code="OperationPreempted"', 'vm-concurrent-writes'],
  ['azurerm_nginx_certificate', 'AnotherOperationInProgress', 'nginx-deployment-children'],
  ['azurerm_lb_probe', 'AnotherOperationInProgress', 'azure-operation-in-progress'],
  ['azurerm_kusto_database', 'ServiceIsInMaintenance', KUSTO],
  ['azurerm_dns_zone', 'Code="ScopeLocked"', 'management-lock-last'],
  [
    'azapi_resource',
    azapi('Network/virtualNetworkGateways/a', 'context deadline exceeded'),
    'azapi-gateway-timeout',
  ],
  [
    'azapi_resource',
    azapi('Kusto/clusters/a/managedPrivateEndpoints/b', 'ServiceIsInMaintenance'),
    KUSTO,
  ],
  [
    'azapi_resource',
    azapi('CognitiveServices/accounts/a/deployments/b', 'RequestConflict'),
    'cognitive-account-children',
  ],
  [
    'aws_s3_bucket_policy',
    'api error AccessDenied: Access Denied',
    'aws-s3-access-block-before-public-policy',
  ],
  [
    'google_sql_database_instance',
    'Error 403: SERVICE_DISABLED',
    'google-service-before-resources',
  ],
  [
    'azapi_resource',
    azapi('Network/virtualNetworks/a/subnets/b', 'AnotherOperationInProgress'),
    'vnet-name-locks-in-v5 vnet-peering-during-subnet-writes vnet-subnet-writes-across-stacks',
  ],
  // The same words from something that no rule is about.
  ['azurerm_role_assignment', 'StatusCode=403 Code="Forbidden"', ''],
  ['azurerm_storage_blob', 'ServerBusy', ''],
  ['azurerm_cosmosdb_account', 'context deadline exceeded', ''],
  ['azapi_resource', azapi('Network/applicationGateways/a', 'context deadline exceeded'), ''],
  ['azurerm_kubernetes_cluster_node_pool', 'OperationNotAllowed: exceeding approved quota', ''],
  ['aws_s3_bucket_policy', 'AccessDenied: no identity-based policy allows the action', ''],
  ['aws_iam_role', 'AccessDenied', ''],
  ['google_org_policy_policy', 'Error 409: Requested entity already exists', ''],
  ['helm_release', 'another operation is in progress: context deadline exceeded', ''],
])('on %s, "%s" is a case of [%s]', (type, text, expected) => {
  const { code, stdout } = explainLog(plain(`${type}.it`, text));
  expect(rulesIn(stdout).join(' ')).toBe(expected);
  expect(code).toBe(expected === '' ? 1 : 0);
});

test("each rule's error finds it on one of its types", () => {
  const lost = reportedRules.filter((rule) => {
    const types = typesOf(rule).filter((type) => type !== 'any other');
    const finds = (log: string) => rulesIn(explainLog(log).stdout).includes(rule.id);
    if (rule.error === undefined || rule.precaution) return false;
    if (types.length === 0) return !finds(`Error: ${rule.error}: failed`);
    return !types.some((type) => finds(plain(`${type}.it`, `failed: ${rule.error}`)));
  });
  expect(lost.map(({ id }) => id)).toEqual([]);
});

test('a rule for any type does not hide the one that has more of the error', () => {
  const log = 'Error: Cannot modify this site because another operation is in progress.';
  expect(rulesIn(explainLog(log).stdout)).toEqual([
    'azapi-site-children',
    'azure-operation-in-progress',
  ]);
});

test('an error that other causes give too is marked as in doubt', () => {
  const explained = (text: string) => explainLog(plain('aws_s3_bucket_policy.it', text)).stdout;
  expect(explained('AccessDenied')).toContain('Other causes give this error too.');
  expect(explained('AccessDenied by the BlockPublicPolicy setting')).not.toContain('Doubt:');
});

test.each([
  ['separate blocks', 'a', 'main.tf', '`safe-order fix . --write`'],
  ['a loop', 'a["x"]', 'main.tf', '`safe-terraform apply`'],
  ['a CDKTF stack', 'a', 'cdk.tf.json', '`SafeOrdering.applyTo(app, { fix: true })`'],
])('the first command for %s fits them', (_, name, source, command) => {
  const log = plain(`postgresql_grant.${name}`, 'tuple concurrently updated');
  expect(explainLog(log.replace('main.tf', source)).stdout).toContain(`Run:        ${command}`);
});

test('many failures of one rule are one section', () => {
  const grants = Array.from({ length: 30 }, (_, at) => `postgresql_grant.a[${at}]`);
  const { stdout } = explainLog(
    grants.map((it) => plain(it, 'tuple concurrently updated')).join(''),
  );
  expect(rulesIn(stdout)).toEqual(['postgresql-grants']);
  expect(stdout).toContain('and 20 more');
});

test.each(['', PROGRESS])('a log without errors says where they go', (log) => {
  expect(explainLog(log)).toMatchObject({ code: 0, stdout: expect.stringContaining('2>&1') });
});

test('a missing log is not taken for a rule', () => {
  expect(safeOrder('explain', 'absent.log').stderr).toContain('Cannot read absent.log');
});

test.each([
  ['Cycle', 'dependency-cycle'],
  ['Error: Cycle: aws_lb.a (destroy), aws_lb.b', 'dependency-cycle'],
  ['operationInProgress', 'google-operation-in-progress'],
  [
    'reading Secret "a" (Key Vault "b"): 403 Forbidden: ForbiddenByRbac',
    'key-vault-grant-before-items',
  ],
])('the words "%s" find their rule', (text, rule) => {
  expect(rulesIn(safeOrder('explain', text).stdout)).toEqual([rule]);
});

test('words that match nothing get no suggestion', () => {
  const { code, stderr } = safeOrder('explain', 'Error: creating Kusto cluster: unsupported size');
  expect(code).toBe(2);
  expect(stderr).toMatch(/^safe-order: No rule matches that error\./);
});

const REPORTS = join(__dirname, '../providers/fixtures/reports');

const withoutLog = readdirSync(REPORTS).filter(
  (name) => !existsSync(join(REPORTS, name, 'apply.log')),
);

test.each(withoutLog)('the error of %s leads to the rule that check names', (name) => {
  const { error } = JSON.parse(readFileSync(join(REPORTS, name, 'expect.json'), 'utf8'));
  const { findings, notes } = check(join(REPORTS, name, 'hazard'));
  const rule = findings[0]?.rule ?? /: ([a-z-]+): /.exec(notes[0])[1];
  expect(rulesIn(safeOrder('explain', error).stdout)).toContain(rule);
});
