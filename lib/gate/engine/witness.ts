import { type ChildProcessByStdio, spawn } from 'node:child_process';
import { once } from 'node:events';
import type { Writable } from 'node:stream';

/**
 * Tells whether a signal came to us alone or to the engine as well, as it does from Ctrl-C and from
 * systemd. It is a shell that stands where the engine stands, handles no signal, and so dies of any.
 */
export class Witness {
  private readonly shell: ChildProcessByStdio<Writable, null, null>;
  private readonly exited: Promise<unknown>;

  /** @param executable goes on its command line, for those who pick processes by that. */
  constructor(executable: string, detached: boolean) {
    this.shell = spawn('/bin/sh', ['-c', 'read -r nothing', 'safe-order-witness', executable], {
      detached,
      cwd: '/',
      env: {},
      stdio: ['pipe', 'ignore', 'ignore'],
    });
    this.exited = once(this.shell, 'exit');
  }

  /** Whether it has had such a signal since it started. It answers once, and ends. */
  async testify(): Promise<boolean> {
    this.shell.stdin.destroy();
    await this.exited;
    return this.shell.signalCode !== null && this.shell.signalCode !== 'SIGKILL';
  }
}
