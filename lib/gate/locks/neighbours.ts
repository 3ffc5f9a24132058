// The other applies of this user on this machine. Each has a file in its folder for each change that
// runs, and listens on a socket there. The kernel closes that when the apply dies, which voids the files.
import { once } from 'node:events';
import * as fs from 'node:fs';
import { createConnection, createServer } from 'node:net';
import { basename, dirname, join } from 'node:path';
import type { Hold } from './claim';

export const RUN_FOLDER_PREFIX = 'safe-order-gate-';
const TICKET = /^turn-\d+\.json$/;
const ALIVE = 'alive';

/** What one running change of another apply holds. */
export interface Neighbour {
  readonly folder: string;
  readonly pid: number;
  readonly holds: readonly Hold[];
}

type Ticket = Omit<Neighbour, 'folder'>;

export class Neighbours {
  private readonly server = createServer((connection) => connection.destroy());
  private tickets = 0;

  /** @param folder is ours. Those of the others lie beside it. */
  constructor(private readonly folder: string) {}

  async join(): Promise<void> {
    await once(this.server.listen(join(this.folder, ALIVE)), 'listening');
  }

  leave(): void {
    this.server.close();
  }

  /** Tells the others what a change holds. Returns a function that takes it back. */
  announce(holds: readonly Hold[]): () => void {
    const ticket: Ticket = {
      pid: process.pid,
      holds: holds.map(({ key, realm, side }) => ({ key, realm, side })),
    };
    const path = join(this.folder, `turn-${++this.tickets}.json`);
    fs.writeFileSync(path, JSON.stringify(ticket));
    return () => {
      fs.rmSync(path, { force: true });
    };
  }

  read(): Neighbour[] {
    const home = dirname(this.folder);
    return fs
      .readdirSync(home)
      .filter((name) => name.startsWith(RUN_FOLDER_PREFIX) && name !== basename(this.folder))
      .flatMap((name) => changesIn(join(home, name)));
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

function changesIn(folder: string): Neighbour[] {
  // Anybody can make a folder of this name, and must not hold us up by that.
  const stats = fs.lstatSync(folder, { throwIfNoEntry: false });
  if (!stats?.isDirectory() || stats.uid !== process.getuid?.()) return [];
  return unlessInFlux(() => fs.readdirSync(folder))
    .filter((name) => TICKET.test(name))
    .flatMap((name) =>
      unlessInFlux(() => [
        { ...(JSON.parse(fs.readFileSync(join(folder, name), 'utf8')) as Ticket), folder },
      ]),
    );
}

/** What is gone holds nothing. Whoever is still writing a file will read ours afterwards. */
function unlessInFlux<T>(read: () => T[]): T[] {
  try {
    return read();
  } catch (error) {
    if (error instanceof SyntaxError || (error as NodeJS.ErrnoException).code === 'ENOENT')
      return [];
    throw error;
  }
}
