// The ways into the lock store: to take turns in it, and to look at it.
import { InputError } from '../../terraform/input-error';
import { runFoldersHome } from '../run-folder';
import { inOrder, parseEntry, type Place, placesIn } from './entry';
import { InSeries } from './in-series';
import { Neighbours, type Turns } from './neighbours';
import { ownerOf } from './owner';
import type { Store } from './store';
import { type StoreUrl, storeUrlOf } from '../../sources/store-url';
import { MachineStore } from './stores/machine';

export interface LockSettings {
  /** The URL in safe-order.json. */
  readonly locks?: string;
  /** @default 3 hours */
  readonly lockTimeoutMs?: number;
}

export interface JoinProps extends LockSettings {
  readonly env: NodeJS.ProcessEnv;
  /** The root module. */
  readonly folder: string;
  readonly runFolder: string;
  readonly say: (message: string) => void;
}

const DEFAULT_LOCK_TIMEOUT_MS = 3 * 3_600_000;
/** With the pause between two looks at the store, a killed apply's turn is free within a minute. */
const LEASE_MS = 45_000;

/** Throws, before anything has changed, if the store cannot be used. */
export async function joinNeighbours(props: JoinProps): Promise<Turns> {
  const { env, say, lockTimeoutMs = DEFAULT_LOCK_TIMEOUT_MS } = props;
  const shared = storeUrlOf(env, props.locks);
  const owner = ownerOf(props.folder, env);
  const join = async (store: Store, storeName: string) => {
    const neighbours = new Neighbours({ store, storeName, owner, lockTimeoutMs, say });
    await neighbours.join();
    return neighbours;
  };
  const local = await join(
    new MachineStore(runFoldersHome(env), props.runFolder),
    'of this machine',
  );
  if (!shared) return local;
  try {
    const joinShared = async () => join(await openShared(shared), shared.name);
    return new InSeries(await using(shared, 'Nothing was applied.', joinShared), local);
  } catch (error) {
    await local.leave();
    throw error;
  }
}

/** The tickets of all live applies, in order. It writes nothing. */
export async function readStore(
  env: NodeJS.ProcessEnv,
  { locks }: LockSettings,
): Promise<{ readonly store?: string; readonly places: Place[] }> {
  const shared = storeUrlOf(env, locks);
  return using(shared, '', async () => {
    const store = shared ? await openShared(shared) : new MachineStore(runFoldersHome(env));
    const stored = await store.readOthers().finally(() => store.leave());
    const entries = stored.flatMap(({ text, isAlive }) => (isAlive && parseEntry(text)) || []);
    return { store: shared?.name, places: entries.flatMap(placesIn).sort(inOrder) };
  });
}

/** Each client is a bundle of its own, which is loaded only here. */
export async function openShared({ kind, url }: StoreUrl, leaseMs = LEASE_MS): Promise<Store> {
  const props = { url, leaseMs, requestTimeoutMs: Math.round(leaseMs / 5) };
  return kind === 'postgres'
    ? new (await import('./stores/postgres.js')).PostgresStore(props)
    : new (await import('./stores/azure-blob.js')).AzureBlobStore(props);
}

async function using<T>(shared: StoreUrl | undefined, outcome: string, work: () => Promise<T>) {
  try {
    return await work();
  } catch (error) {
    if (!shared || error instanceof InputError) throw error;
    const { message } = error as Error;
    throw new InputError(`Cannot use the lock store ${shared.name}: ${message} ${outcome}`.trim());
  }
}
