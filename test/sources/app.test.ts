import { readFileSync, rmSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { TerraformResource } from 'cdktf';
import { OperationQueue } from '../../lib/ordering/operation-queue';
import { SafeOrdering } from '../../lib/ordering/safe-ordering';
import { newApp, newStack, step } from '../support/stacks';
import { check, endpoint, ENDPOINT, folder, KUSTO, safeOrder } from '../cli/harness';
import { endpointHcl, hcl } from '../cli/hcl';

function declare(stack, id, type, body) {
  const resource = new TerraformResource(stack, id, { terraformResourceType: type });
  for (const [name, value] of Object.entries(body)) resource.addOverride(name, value);
  return resource;
}

/** Two stacks write to one cluster, and the second knows its name only through the first. */
function synthesize(change = (parts) => void parts) {
  const app = newApp();
  const [platform, team] = ['platform', 'team'].map((name) => newStack(app, name).stack);
  const cluster = declare(platform, 'cluster', 'azurerm_kusto_cluster', {
    name: 'telemetry',
    resource_group_name: 'analytics',
  });
  declare(platform, 'raw', ENDPOINT, endpoint('raw', cluster.getStringAttribute('name')));
  declare(team, 'logs', ENDPOINT, endpoint('logs'));
  change({ app, platform, team, cluster });
  app.synth();
  return app.outdir;
}

test('stacks that share a parent are found, with their construct paths', () => {
  const outdir = synthesize();
  expect(check(outdir).findings).toMatchObject([
    {
      rule: KUSTO,
      stacks: ['platform', 'team'],
      places: [{ construct: 'team/logs' }, { construct: 'platform/raw' }],
    },
  ]);
  expect(check(join(outdir, 'manifest.json')).findings).toHaveLength(1);
  expect(check(join(outdir, 'stacks', 'team')).findings).toEqual([]);
  expect(safeOrder('graph', outdir, '--format', 'mermaid').stdout).toMatch(
    /n0_0\["platform"\]\s+n0_1\["team"\]\s+n0_0 -. missing .-> n0_1/,
  );
  expect(safeOrder('graph', outdir, '--format', 'dot').stdout).toContain(
    '\\nThey take turns on telemetry. A Kusto cluster',
  );
  expect(safeOrder('fix', outdir).stderr).toContain('SafeOrdering.applyTo');
});

test('stacks that are ordered are clean, by hand or by SafeOrdering', () => {
  expect(check(synthesize(({ platform, team }) => team.addDependency(platform))).code).toBe(0);
  expect(check(synthesize(({ app }) => SafeOrdering.applyTo(app, { fix: true }))).code).toBe(0);
});

test('a parent is followed into the stack that declares it', () => {
  const outdir = synthesize(({ team, cluster }) =>
    declare(team, 'events', ENDPOINT, endpoint('events', cluster.getStringAttribute('name'))),
  );
  expect(check(outdir).findings).toMatchObject([
    { stacks: ['team'], resources: [`${ENDPOINT}.events`, `${ENDPOINT}.logs`] },
  ]);
});

test('a suppression in the app holds in its output', () => {
  const suppress = [{ rule: KUSTO, reason: 'One pipeline deploys both' }];
  expect(check(synthesize(({ app }) => SafeOrdering.applyTo(app, { suppress })))).toMatchObject({
    code: 0,
    ignored: suppress,
  });
});

test('an OperationQueue is drawn from its anchor', () => {
  const { app, stack } = newStack();
  OperationQueue.of(stack, 'printer').add(step(stack, 'b'), step(stack, 'a'));
  app.synth();
  const { stdout } = safeOrder('graph', app.outdir, '--format', 'mermaid');
  expect(stdout).toMatch(/Queue on printer.*n0_0\["terraform_data.a"\].*n0_0 --> n0_1/s);
});

test('only the stacks of the manifest count, and each must be there', () => {
  const outdir = synthesize();
  const path = join(outdir, 'manifest.json');
  const { stacks, ...manifest } = JSON.parse(readFileSync(path, 'utf8'));
  const team = { ...stacks.team, workingDirectory: 'stacks\\team' };
  writeFileSync(path, JSON.stringify({ ...manifest, stacks: { team } }));
  expect(safeOrder('check', outdir).stdout).toBe('No ordering hazards in 1 resource of 1 stack.\n');

  rmSync(join(dirname(path), 'stacks', 'team', 'cdk.tf.json'));
  expect(safeOrder('check', outdir)).toMatchObject({
    code: 2,
    stderr: expect.stringContaining('cdktf synth'),
  });
});

test.each([{}, { 'backend.tf.json': { terraform: { backend: { local: {} } } } }])(
  'the output of `cdktf synth --hcl` is found beside %j',
  (stray) => {
    const project = folder({
      ...stray,
      'cdktf.out/manifest.json': { stacks: { a: { workingDirectory: 'stacks/a' } } },
      'cdktf.out/stacks/a/cdk.tf': hcl(endpointHcl('a'), endpointHcl('b')),
    });
    expect(check(project).findings).toMatchObject([{ rule: KUSTO, stacks: ['a'] }]);
  },
);
