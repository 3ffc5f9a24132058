import { type ChildProcessByStdio, spawn } from 'node:child_process';
import { once } from 'node:events';
import type { Writable } from 'node:stream';

/**
 * Tells whether a signal came to us alone or to our whole process group, as Ctrl-C does. It is a
 * shell in that group which handles no signal, and so dies of any.
 */
export class Witness {
  private readonly shell: ChildProcessByStdio<Writable, null, null>;
  private readonly exited: Promise<unknown>;

  constructor() {
    this.shell = spawn('/bin/sh', ['-c', 'read -r nothing', 'safe-order-witness'], {
      cwd: '/',
      env: {},
      stdio: ['pipe', 'ignore', 'ignore'],
    });
    this.exited = once(this.shell, 'exit');
  }

  /** Whether the group has had a signal since the witness started. It answers once, and ends. */
  async testify(): Promise<boolean> {
    this.shell.stdin.destroy();
    await this.exited;
    return this.shell.signalCode !== null;
  }
}
