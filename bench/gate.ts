import { spawnSync } from 'node:child_process';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { seedAksCluster, seedSubnet, startTestbed, Workspace } from '../test/support';
import type { Testbed, TestbedOptions } from '../test/support';
import { declareKustoReport } from '../test/support/gate/kusto-report';
import { poolsOn } from '../test/support/gate/pools';
import { processesOf } from '../test/support/gate/running';
import { benchGateCost } from './gate-cost';
import { PARALLELISM } from './kusto';
import { medians, runNode } from './processes';
import { median, megabytes, milliseconds, progress, ratio, type Row } from './report';
import { spanOf } from './timeline';

const ENDPOINT_MS = 3_000;
const POOL_MS = 8_000;
const IDLE_MS = 1_000;

const numbered = (prefix: string, count: number) =>
  Array.from({ length: count }, (_, index) => `${prefix}${index + 1}`);

/** One apply: its whole time, the span of its operations, and the most that it had in use. */
async function applied(title: string, options: TestbedOptions, declare: (bed: Testbed) => unknown) {
  progress(`Gate: ${title}`);
  const bed = await startTestbed(options);
  const { arm, workspace } = bed;
  const peak = { providers: 0, own: 0, total: 0 };
  const sample = () => {
    const all = processesOf(workspace);
    const providers = all.filter(({ role }) => role === 'provider');
    const own = all.filter(({ role }) => role === 'gate' || role === 'janitor');
    const size = (some: typeof all) => some.reduce((sum, each) => sum + each.megabytes, 0);
    peak.providers = Math.max(peak.providers, providers.length);
    peak.own = Math.max(peak.own, size(own));
    peak.total = Math.max(peak.total, size(all));
  };
  const sampler = setInterval(sample, 250);
  try {
    await declare(bed);
    const start = performance.now();
    await workspace.apply({ parallelism: PARALLELISM });
    const operations = arm.operations();
    if (operations.some(({ error }) => error)) throw new Error(`${title} had a conflict.`);
    return { time: performance.now() - start, span: spanOf({ operations }), ...peak };
  } finally {
    clearInterval(sampler);
    await bed.close();
  }
}

function endpoints(clusters: number, each: number, options: TestbedOptions) {
  const title = `${clusters} × ${each} endpoints${options.gated ? '' : ', plain'}`;
  return applied(title, options, (bed) =>
    declareKustoReport(bed, numbered('cluster', clusters), numbered('account', each)),
  );
}

async function queues(): Promise<Row[]> {
  const options = { gated: true, duration: ENDPOINT_MS };
  const [many, one] = [await endpoints(8, 8, options), await endpoints(1, 8, options)];
  const work = 'Gate: 8 clusters × 8 endpoints / one cluster';
  return [ratio(work, [many.span, one.span], { atMost: 1.08 })];
}

async function lanes(): Promise<Row[]> {
  const pools = (gated: boolean) =>
    applied(
      `4 pools${gated ? '' : ', plain'}`,
      { gated, duration: POOL_MS },
      ({ arm, workspace }) => {
        const settings = { vnet_subnet_id: seedSubnet(arm, 'net', 'nodes') };
        const configuration = poolsOn(seedAksCluster(arm, 'aks').id, 4, settings);
        workspace.write({ 'main.tf.json': configuration, 'safe-order.json': { lanes: 4 } });
      },
    );
  const [plain, gated] = [await pools(false), await pools(true)];
  const work = '… 4 pools in one subnet: plain / `"lanes": 4`';
  return [ratio(work, [plain.span, gated.span], { atLeast: 3.7 })];
}

async function overhead(): Promise<Row[]> {
  const runs = { plain: [], gated: [] } as Record<string, Awaited<ReturnType<typeof applied>>[]>;
  for (let round = 0; round < 3; round++) {
    runs.plain.push(await endpoints(200, 1, { duration: IDLE_MS }));
    runs.gated.push(await endpoints(200, 1, { duration: IDLE_MS, gated: true }));
  }
  const of = (name: string, figure: 'time' | 'providers' | 'own' | 'total') =>
    median(runs[name].map((run) => run[figure]));
  const more = of('gated', 'providers') - of('plain', 'providers');
  const extra = of('gated', 'total') - of('plain', 'total');
  return [
    ratio(
      '… 200 resources that never wait: gate / plain',
      [of('gated', 'time'), of('plain', 'time')],
      { atMost: 1.1 },
    ),
    { work: '… further provider processes', measured: `${more}`, target: '≤ 1', isMet: more <= 1 },
    {
      work: "… the gate's own memory",
      measured: `${megabytes(of('gated', 'own'))} (all processes: ${megabytes(extra)} more)`,
      target: '≤ 150 MB',
      isMet: of('gated', 'own') <= 150,
    },
  ];
}

/** A script stands in for the engine, whose own start varies by more than the delay. */
async function delay(): Promise<Row[]> {
  progress('Gate: a command that is passed on');
  const workspace = new Workspace({ engine: 'terraform', gated: true });
  const engine = join(workspace.root, 'engine');
  writeFileSync(engine, '#!/bin/sh\n', { mode: 0o755 });
  const [, ...args] = workspace.commandLine(['version']);
  const of = medians(31, {
    node: () => runNode(['-e', '0'], { env: {} }),
    gated: () => runNode(args, { env: { SAFE_ORDER_TERRAFORM: engine } }),
    plain() {
      const start = performance.now();
      spawnSync(engine);
      return { time: performance.now() - start, stdout: '' };
    },
  });
  await workspace.dispose();
  const times = [of('gated', 'time') - of('plain', 'time'), of('node', 'time')] as const;
  return [ratio('… delay of other commands / `node -e 0`', times, { atMost: 2 }, milliseconds)];
}

export async function benchGate(): Promise<Row[]> {
  return [
    ...(await queues()),
    ...(await lanes()),
    ...(await overhead()),
    ...(await delay()),
    ...(await benchGateCost()),
  ];
}
