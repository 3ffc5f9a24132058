// The lines with which a gated apply ends.
import { groupBy } from '../terraform/collections';
import { formatDuration } from '../terraform/durations';
import type { Claim } from './locks/claim';
import type { Change } from './plugin/messages';

/** A stretch in the life of a change, in milliseconds. */
export interface Span {
  readonly kind: 'waited' | 'succeeded' | 'failed';
  readonly start: number;
  readonly end: number;
}

/** What has happened to one change. */
export interface ChangeRecord {
  readonly label: string;
  readonly change: Change;
  /** The first of its claims, if it has any. */
  readonly claim?: Claim;
  readonly spans: Span[];
  hasWaited?: boolean;
  wasHeld?: boolean;
  retries: number;
}

const POOL = 'azurerm_kubernetes_cluster_node_pool';
const NOTICEABLE_MS = 1_000;

const counted = (count: number, one: string, many: string) =>
  `${count} ${count === 1 ? one : many}`;
const waitOf = ({ spans: [wait] }: ChangeRecord) => (wait ? wait.end - wait.start : 0);

export function summaryOf(all: readonly ChangeRecord[]): string[] {
  if (all.length === 0) return [];
  const waited = all.filter(({ hasWaited }) => hasWaited).sort((a, b) => waitOf(b) - waitOf(a));
  const [longest] = waited;
  const retries = all.reduce((sum, each) => sum + each.retries, 0);
  const held = all.filter(({ wasHeld }) => wasHeld).length;
  const unstarted = all.filter(({ spans }) => spans.length === 0).length;
  const parts = [
    counted(all.length, 'change', 'changes'),
    `${waited.length} waited for a turn`,
    ...(held > 0 ? [`${held} for a prerequisite`] : []),
    counted(retries, 'retry', 'retries'),
    ...(unstarted > 0 ? [`${unstarted} not started`] : []),
  ];
  const wait =
    longest && waitOf(longest) >= NOTICEABLE_MS
      ? ` The longest wait was ${formatDuration(waitOf(longest))}, to ${longest.label}.`
      : '';
  return [`${parts.join(', ')}.${wait}`, ...adviceOnPools(all)];
}

/** Compares the end of the last pool with the time at which it would have ended with no wait. */
function adviceOnPools(all: readonly ChangeRecord[]): string[] {
  const pools = all.filter(({ change, spans }) => change.type === POOL && spans.length > 0);
  const endOf = ({ spans }: ChangeRecord) => spans.at(-1)?.end ?? 0;
  const queues = [...groupBy(pools, ({ claim }) => claim?.parent.key).values()];
  const lanes = Math.max(0, ...queues.map((queue) => queue.length));
  const lost =
    Math.max(...pools.map(endOf)) -
    Math.max(...pools.map((pool) => endOf(pool) - (pool.hasWaited ? waitOf(pool) : 0)));
  if (lanes < 2 || lost < NOTICEABLE_MS) return [];
  return [
    `Node pools ended ${formatDuration(lost)} later because they took turns. With "lanes": ${lanes} in safe-order.json they run at once, unless they have a pod subnet.`,
  ];
}
