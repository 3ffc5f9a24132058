import { ArmStandIn, Workspace } from '../test/support';
import { declareKustoReport } from '../test/support/gate/kusto-report';
import { keysOf, LabelService, labelWorkspace } from '../test/support/gate/labels';
import { Link, LOCK_SERVERS } from '../test/support/gate/lock-stores';
import { progress, ratio, type Row } from './report';
import { spanOf } from './timeline';

const ENDPOINT_MS = 3_000;
const RUNNERS = ['a', 'b', 'c'];

/** Each runner has a run folder of its own, so they share only the store. */
async function threeRunners(name: string, url: string): Promise<Row> {
  progress(`Locks: three runners through ${name}`);
  const arm = await ArmStandIn.start({ duration: ENDPOINT_MS });
  const env = { ...arm.env, SAFE_ORDER_LOCKS: url };
  const workspaces = RUNNERS.map(() => new Workspace({ gated: true, env }));
  try {
    for (const [index, workspace] of workspaces.entries()) {
      const accounts = [1, 2, 3, 4].map((number) => `${RUNNERS[index]}${number}`);
      await declareKustoReport({ arm, workspace }, ['cluster'], accounts);
    }
    await Promise.all(workspaces.map((workspace) => workspace.apply({ parallelism: 10 })));
    const operations = arm.operations();
    if (operations.some(({ error }) => error)) throw new Error(`${name} let a conflict pass.`);
    const own = operations.reduce((sum, { start, end }) => sum + end - start, 0);
    const work = `${name}: 3 runners × 4 endpoints of one cluster / the operations alone`;
    return ratio(work, [spanOf({ operations }), own], { atMost: 1.1 });
  } finally {
    await Promise.all([...workspaces.map((workspace) => workspace.dispose()), arm.close()]);
  }
}

async function withoutTurns(url: string): Promise<Row> {
  const [service, link] = [await LabelService.start(), await Link.to(url)];
  const options = { keys: keysOf([...'abcdefghij'], 10), settings: {} };
  const workspace = await labelWorkspace(service, {
    ...options,
    env: { SAFE_ORDER_LOCKS: link.url },
  });
  const sent: number[] = [];
  service.handle = () => void sent.push(link.sent);
  try {
    await workspace.apply({ parallelism: 1 });
    const bytes = Math.max(...sent) - Math.min(...sent);
    const work = '… sent to the store during 100 changes that need no turn';
    return { work, measured: `${bytes} bytes`, target: '0', isMet: bytes === 0 };
  } finally {
    service.close();
    link.close();
    await workspace.dispose();
  }
}

export async function benchLocks(): Promise<Row[]> {
  const rows: Row[] = [];
  for (const [name, start] of Object.entries(LOCK_SERVERS)) {
    const { url, stop } = await start();
    try {
      rows.push(await threeRunners(name, url), await withoutTurns(url));
    } finally {
      await stop();
    }
  }
  return rows;
}
