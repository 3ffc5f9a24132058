import { readFileSync } from 'node:fs';
import { join, relative } from 'node:path';
import { pathToFileURL } from 'node:url';
import {
  chained,
  check,
  colliding,
  endpoint,
  ENDPOINT,
  endpoints,
  file,
  folder,
  KUSTO,
  planOf,
  safeOrder,
} from './harness';

const [A, B] = [`${ENDPOINT}.a`, `${ENDPOINT}.b`];

describe('reports', () => {
  test('a clean file exits 0', () => {
    expect(safeOrder('check', file(chained))).toEqual({
      code: 0,
      stdout: 'No ordering hazards in 2 resources.\n',
      stderr: '',
    });
  });

  test('text gives the rule, the places, the remedy and the next step', () => {
    const path = file(colliding);
    const { code, stdout } = safeOrder('check', path);
    expect(code).toBe(1);
    expect(stdout).toContain(
      `error: ${KUSTO}\n  ${A} and ${B} can run at the same time on telemetry.`,
    );
    expect(stdout).toContain(`${path}:4:7  ${A}\n    ${path}:9:7  ${B}\n  Remedy: Let the`);
    expect(stdout).toContain(
      '1 error in 2 resources.\n`safe-order fix FILE --out FILE` repairs 1 of 1.',
    );
  });

  test('JSON has the fields of the contract', () => {
    expect(check(file(colliding)).findings).toMatchObject([
      {
        rule: KUSTO,
        severity: 'error',
        resources: [A, B],
        message: expect.stringContaining('telemetry'),
        remedy: expect.stringContaining('take turns'),
      },
    ]);
  });

  test('SARIF points at the declarations', () => {
    const path = file(colliding, 'my stack.tf.json');
    const {
      version,
      runs: [run],
    } = JSON.parse(safeOrder('check', path, '--format', 'sarif').stdout);
    const at = (startLine) => ({
      physicalLocation: {
        artifactLocation: { uri: pathToFileURL(path).href },
        region: { startLine },
      },
    });
    expect(version).toBe('2.1.0');
    expect(run.tool.driver.rules.map(({ id }) => id)).toEqual([KUSTO]);
    expect(run.results).toMatchObject([
      { ruleId: KUSTO, level: 'error', locations: [at(4)], relatedLocations: [at(9)] },
    ]);
  });

  test('SARIF points at the plan, and a key does not read as a link', () => {
    const plan = planOf({ a: {}, b: {} });
    plan.resource_changes[1].address = B;
    const path = file(plan, 'plan.json');
    const [result] = JSON.parse(safeOrder('check', relative('.', path), '--format=sarif').stdout)
      .runs[0].results;
    expect(result.locations[0].physicalLocation.artifactLocation.uri).toMatch(/\/plan\.json$/);
    expect(result.message.text).toContain('this\\["a"\\]');
  });

  test('--out writes the report and still prints the text', () => {
    const out = join(folder(), 'report.sarif');
    const { code, stdout } = safeOrder('check', file(colliding), '--format', 'sarif', '--out', out);
    expect([code, stdout.split('\n')[0]]).toEqual([1, `error: ${KUSTO}`]);
    expect(JSON.parse(readFileSync(out, 'utf8')).runs[0].results).toHaveLength(1);
  });

  test('--out never overwrites the input', () => {
    const path = file(planOf({}), 'plan.json');
    expect(safeOrder('check', path, '--out', path).code).toBe(2);
    expect(JSON.parse(readFileSync(path, 'utf8'))).toEqual(planOf({}));
  });

  test('a name cannot start a line of the log', () => {
    const cluster = 'x\n::error::\u001b[2j';
    const { stdout } = safeOrder(
      'check',
      file(endpoints({ a: endpoint('a', cluster), b: endpoint('b', cluster) })),
    );
    expect(stdout).toContain('on x\\u000a::error::\\u001b[2j.');
  });

  test('what is undecided is a note, which fails only with --fail-on info', () => {
    const path = file(endpoints({ a: endpoint('a'), b: endpoint('b', '${join("", var.parts)}') }));
    expect(check(path)).toMatchObject({
      code: 0,
      findings: [],
      notes: [expect.stringContaining('var.parts')],
    });
    expect(safeOrder('check', path).stdout).toContain('\n1 undecided in 2 resources.');
    expect(check(path, '--fail-on', 'info')).toMatchObject({
      code: 1,
      findings: [{ severity: 'info' }],
    });
    expect(check(path, '--fail-on', 'warning')).toMatchObject({
      code: 0,
      findings: [{ severity: 'info' }],
    });
    expect(check(file(colliding), '--fail-on', 'error').code).toBe(1);
  });
});

test('for_each over another block follows each.value to the parent of each instance', () => {
  const severitiesWith = (cluster_name) => {
    const database = {
      for_each: '${var.names}',
      name: '${each.key}',
      resource_group_name: 'g',
      cluster_name,
    };
    const script = { for_each: '${azurerm_kusto_database.all}', database_id: '${each.value.id}' };
    const resource = {
      azurerm_kusto_database: { all: database },
      azurerm_kusto_script: { all: script },
    };
    return check(file({ resource })).findings.map(({ severity }) => severity);
  };
  expect([severitiesWith('${each.key}'), severitiesWith('shared')]).toEqual([[], ['error']]);
});

describe('ignoring', () => {
  const twoClusters = planOf({
    'a=1': {},
    a2: {},
    b1: { after: endpoint('b1', 'billing') },
    b2: { after: endpoint('b2', 'billing') },
  });

  test('a rule is ignored with its reason on record', () => {
    expect(
      check(file(colliding), '--ignore', `${KUSTO}=We apply with -parallelism=1`),
    ).toMatchObject({
      code: 0,
      ignored: [{ rule: KUSTO, reason: 'We apply with -parallelism=1', resourceCount: 2 }],
    });
  });

  test.each([
    [`${ENDPOINT}.this["a=1"]`, 1, []],
    [`${ENDPOINT}.this`, 0, []],
    [`${ENDPOINT}.th`, 2, [expect.stringContaining('covers no resource')]],
  ])('at %s it leaves %i findings', (address, count, notes) => {
    const report = check(file(twoClusters, 'plan.json'), '--ignore', `${KUSTO}@${address}=Safe`);
    expect(report.findings).toHaveLength(count);
    expect(report.notes).toEqual(notes);
  });

  test.each([
    [KUSTO, 'needs a reason'],
    [`${KUSTO}= `, 'needs a reason'],
    ['kusto-writes=Safe', `Did you mean ${KUSTO}?`],
  ])('--ignore "%s" is refused', (value, message) => {
    expect(safeOrder('check', file(colliding), '--ignore', value)).toMatchObject({
      code: 2,
      stderr: expect.stringContaining(message),
    });
  });

  test('a comment suppresses a rule only with a reason', () => {
    const withReason = (reason) =>
      file(
        endpoints({
          a: endpoint('a'),
          b: endpoint('b', 'telemetry', { '//': { safe_order_suppress: { [KUSTO]: reason } } }),
        }),
      );
    expect(safeOrder('check', withReason('Imported')).stdout).toMatch(
      /^ignored: .* on 1 resource: Imported\n\nNo ordering/,
    );
    expect(safeOrder('check', withReason('')).stderr).toContain(
      `${B} suppresses ${KUSTO} without a reason`,
    );
  });
});

describe('what was not seen', () => {
  const throughLocal = endpoints({
    a: endpoint('a'),
    b: endpoint('b', 'telemetry', { request_message: '${local.after}' }),
  });
  const locals = { locals: { after: `\${${A}.id}` } };

  test('the files of a folder are one module', () => {
    const path = folder({ 'main.tf.json': throughLocal, 'locals.tf.json': locals });
    expect(check(path)).toMatchObject({ code: 0, notes: [] });
    expect(check(join(path, 'main.tf.json'))).toMatchObject({
      code: 1,
      notes: [expect.stringContaining('No file that was read declares local.after')],
    });
  });

  test('modules that cannot be read are named', () => {
    const module = {
      network: { source: './network' },
      aks: { source: 'Azure/aks/azurerm' },
      pool: { source: './.terraform/modules/aks/pool' },
    };
    expect(check(folder({ 'main.tf.json': { module } })).notes).toEqual([
      expect.stringMatching(/inside module.network .*is missing/),
      expect.stringMatching(/inside module.aks and module.pool .*terraform init/),
    ]);
  });
});
