// The other applies of this user on this machine. Each lists what it holds in its own folder, and
// listens on a socket there. The kernel closes that socket when the apply dies, which voids the list.
import { once } from 'node:events';
import * as fs from 'node:fs';
import { createConnection, createServer } from 'node:net';
import { basename, dirname, join } from 'node:path';
import type { Hold } from './claim';

export const RUN_FOLDER_PREFIX = 'safe-order-gate-';
const HOLDS = 'holds.json';
const ALIVE = 'alive';

/** What one running change of another apply holds. */
export interface Neighbour {
  readonly folder: string;
  readonly pid: number;
  readonly holds: readonly Hold[];
}

interface List {
  readonly pid: number;
  readonly changes: readonly (readonly Hold[])[];
}

export class Neighbours {
  private readonly server = createServer((connection) => connection.destroy());

  /** @param folder is ours. Those of the others lie beside it. */
  constructor(private readonly folder: string) {}

  async join(): Promise<void> {
    await once(this.server.listen(join(this.folder, ALIVE)), 'listening');
  }

  leave(): void {
    this.server.close();
  }

  /** Replaces our list in one step. */
  publish(changes: readonly (readonly Hold[])[]): void {
    const list: List = {
      pid: process.pid,
      changes: changes.map((holds) => holds.map(({ key, realm, side }) => ({ key, realm, side }))),
    };
    const path = join(this.folder, HOLDS);
    fs.writeFileSync(`${path}.next`, JSON.stringify(list));
    fs.renameSync(`${path}.next`, path);
  }

  read(): Neighbour[] {
    const home = dirname(this.folder);
    return fs
      .readdirSync(home)
      .filter((name) => name.startsWith(RUN_FOLDER_PREFIX) && name !== basename(this.folder))
      .flatMap((name) => {
        const folder = join(home, name);
        const { pid = 0, changes = [] } = listIn(folder) ?? {};
        return changes.map((holds) => ({ folder, pid, holds }));
      });
  }

  /** Deletes the folder of an apply that has died together with its janitor. */
  async buryIfDead(folder: string): Promise<void> {
    const connection = createConnection(join(folder, ALIVE));
    try {
      await once(connection, 'connect');
    } catch (error) {
      // One that is merely suspended takes connections until its backlog is full.
      const { code } = error as NodeJS.ErrnoException;
      if (code === 'ECONNREFUSED' || code === 'ENOENT')
        fs.rmSync(folder, { recursive: true, force: true });
    } finally {
      connection.destroy();
    }
  }
}

function listIn(folder: string): List | undefined {
  // Anybody can make a folder of this name, and must not hold us up by that.
  const stats = fs.lstatSync(folder, { throwIfNoEntry: false });
  if (!stats?.isDirectory() || stats.uid !== process.getuid?.()) return undefined;
  try {
    return JSON.parse(fs.readFileSync(join(folder, HOLDS), 'utf8')) as List;
  } catch (error) {
    // Only a power cut leaves half a list, and no apply outlives that.
    if (error instanceof SyntaxError || (error as NodeJS.ErrnoException).code === 'ENOENT')
      return undefined;
    throw error;
  }
}
