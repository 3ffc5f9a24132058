// The applies of this user on this machine. Each keeps its entry in its run folder, and listens on a
// socket there. The kernel closes that socket when the apply dies, but not while it is suspended.
import { once } from 'node:events';
import * as fs from 'node:fs';
import { createConnection, createServer, type Socket } from 'node:net';
import { join } from 'node:path';
import { RUN_FOLDER_PREFIX } from '../../run-folder';
import type { Store, Stored } from '../store';

const ENTRY = 'turns.json';
const ALIVE = 'alive';

export class MachineStore implements Store {
  private readonly callers = new Set<Socket>();
  private readonly server = createServer((caller) => {
    this.callers.add(caller.on('error', () => undefined).resume());
    caller.on('close', () => this.callers.delete(caller));
  });
  /** One connection to each apply stays open: a suspended one would soon refuse further ones. */
  private readonly connections = new Map<string, Socket>();

  /**
   * @param home holds the run folders.
   * @param folder is ours, and is absent for one who only reads.
   */
  constructor(
    private readonly home: string,
    private readonly folder = '',
  ) {}

  async enter(): Promise<void> {
    await once(this.server.listen(join(this.folder, ALIVE)), 'listening');
  }

  renew(): Promise<boolean> {
    return Promise.resolve(true);
  }

  write(text: string): Promise<boolean> {
    const path = join(this.folder, ENTRY);
    fs.writeFileSync(`${path}.new`, text);
    fs.renameSync(`${path}.new`, path);
    return Promise.resolve(true);
  }

  async readOthers(): Promise<Stored[]> {
    const entries = fs
      .readdirSync(this.home)
      .filter((name) => name.startsWith(RUN_FOLDER_PREFIX))
      .map((name) => ({ id: join(this.home, name) }))
      .filter(({ id }) => id !== this.folder && isOurUsers(id))
      .map(({ id }) => ({ id, text: entryIn(id) }))
      .filter(({ text }) => text !== '');
    return Promise.all(
      entries.map(async (entry) => ({ ...entry, isAlive: await this.isAlive(entry.id) })),
    );
  }

  evict(folder: string): Promise<boolean> {
    fs.rmSync(folder, { recursive: true, force: true });
    return Promise.resolve(true);
  }

  leave(): Promise<void> {
    this.server.close();
    for (const socket of [...this.callers, ...this.connections.values()]) socket.destroy();
    return Promise.resolve();
  }

  private async isAlive(folder: string): Promise<boolean> {
    if (this.connections.has(folder)) return true;
    const connection = createConnection(join(folder, ALIVE));
    try {
      await once(connection, 'connect');
    } catch (error) {
      const { code } = error as NodeJS.ErrnoException;
      return code !== 'ECONNREFUSED' && code !== 'ENOENT';
    }
    this.connections.set(folder, connection.on('error', () => undefined).resume());
    connection.on('close', () => this.connections.delete(folder));
    return true;
  }
}

/** Anybody can make a folder of this name, and must not hold us up by that. */
function isOurUsers(folder: string): boolean {
  const stats = fs.lstatSync(folder, { throwIfNoEntry: false });
  return stats?.isDirectory() === true && stats.uid === process.getuid?.();
}

function entryIn(folder: string): string {
  try {
    return fs.readFileSync(join(folder, ENTRY), 'utf8');
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code === 'ENOENT') return '';
    throw error;
  }
}
