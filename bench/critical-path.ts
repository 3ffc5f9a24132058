// A whole `safe-terraform apply` against the least time in which any scheduler could make its changes.
// The provider is our own, behind the real protocol: a create sleeps, and fails if it comes too early.
import { setTimeout as sleep } from 'node:timers/promises';
import { Workspace } from '../test/support';
import { OwnProvider, type ResourceType, type Values } from '../test/support/gate/own-provider';
import { progress, ratio, type Row } from './report';

/** The changes of one resource block. */
interface Batch {
  readonly name: string;
  readonly count: number;
  readonly seconds: number;
  /** They take turns on one parent. */
  readonly isQueue?: boolean;
  /** They name this batch as text, so only a rule makes them wait for it. */
  readonly needs?: string;
  readonly dependsOn?: string;
}

const PARALLELISM = 10;
const ESTATE: readonly Batch[] = [
  { name: 'endpoints', count: 24, seconds: 2, isQueue: true },
  { name: 'server', count: 1, seconds: 4 },
  { name: 'grants', count: 20, seconds: 1.5, isQueue: true, needs: 'server' },
  { name: 'network', count: 1, seconds: 2 },
  { name: 'subnets', count: 10, seconds: 1, isQueue: true, dependsOn: 'network' },
  { name: 'pools', count: 4, seconds: 4, isQueue: true, needs: 'subnets' },
  { name: 'extensions', count: 5, seconds: 2, needs: 'pools' },
  { name: 'labels', count: 35, seconds: 1, isQueue: true },
  { name: 'policies', count: 5, seconds: 2 },
  { name: 'secrets', count: 25, seconds: 1, needs: 'policies' },
  { name: 'unrelated', count: 70, seconds: 2 },
];

const RULES = [
  { id: 'queues', takesTurns: { x_member: ['batch'] } },
  {
    id: 'prerequisites',
    mustFollow: {
      dependents: { x_member: ['needs'], x_dependent: ['needs'] },
      prerequisites: { x_member: ['batch'], x_item: ['batch'] },
    },
  },
];

const batchNamed = (name: unknown) => ESTATE.find((batch) => batch.name === name);
const typeOf = ({ isQueue, needs }: Batch) =>
  isQueue ? 'x_member' : needs ? 'x_dependent' : 'x_item';

/** When a batch can end at the earliest, with any number of slots. */
function earliestEnd(batch: Batch | undefined): number {
  if (!batch) return 0;
  const start = earliestEnd(batchNamed(batch.needs ?? batch.dependsOn));
  return start + batch.seconds * (batch.isQueue ? batch.count : 1);
}

function hclOf(batch: Batch): string {
  const awaited = batchNamed(batch.dependsOn);
  return `
resource "${typeOf(batch)}" "${batch.name}" {
  count      = ${batch.count}
  name       = "${batch.name}\${count.index}"
  batch      = "${batch.name}"
  needs      = ${JSON.stringify(batch.needs ?? null)}
  depends_on = [${awaited ? `${typeOf(awaited)}.${awaited.name}` : ''}]
}`;
}

function strictService(): ResourceType {
  const [running, done]: Values[][] = [[], []];
  const count = (changes: Values[], name?: string) =>
    changes.filter(({ batch }) => batch === name).length;
  return {
    attributes: { name: {}, batch: {}, needs: {} },
    async create(values) {
      const { name, seconds, isQueue, needs } = batchNamed(values.batch) as Batch;
      if (running.length >= PARALLELISM) throw new Error('Too many changes run at once.');
      if (isQueue && count(running, name) > 0) throw new Error('Its parent is busy.');
      if (count(done, needs) < (batchNamed(needs)?.count ?? 0)) throw new Error('It is too early.');
      running.push(values);
      await sleep(seconds * 1_000);
      done.push(...running.splice(running.indexOf(values), 1));
      return { id: values.name };
    },
  };
}

async function timeOfApply(usesSavedPlan: boolean): Promise<number> {
  const service = strictService();
  const resources = { x_member: service, x_dependent: service, x_item: service };
  const provider = await OwnProvider.start({ name: 'x', resources });
  const workspace = new Workspace({ gated: true });
  try {
    workspace.write({
      'main.tf': provider.requirement + ESTATE.map(hclOf).join('\n'),
      // With a second try, a change that came too early would not fail the apply.
      'safe-order.json': { rules: RULES, secondTry: false },
    });
    await provider.install(workspace);
    if (usesSavedPlan) await workspace.run(['plan', '-out=saved']);
    const start = performance.now();
    await workspace.apply({
      parallelism: PARALLELISM,
      args: usesSavedPlan ? ['saved'] : [],
    });
    return performance.now() - start;
  } finally {
    provider.close();
    await workspace.dispose();
  }
}

export async function benchCriticalPath(): Promise<Row[]> {
  const changes = ESTATE.reduce((sum, { count }) => sum + count, 0);
  const pathMs = Math.max(...ESTATE.map(earliestEnd)) * 1_000;
  const rows: Row[] = [];
  for (const usesSavedPlan of [true, false]) {
    const work = `${changes} changes, ${usesSavedPlan ? 'saved plan' : 'no saved plan'}: whole apply / critical path`;
    progress(`Gate: ${work}`);
    rows.push(ratio(work, [await timeOfApply(usesSavedPlan), pathMs], { atMost: 1.05 }));
  }
  return rows;
}
