import { type ChildProcessByStdio, spawn } from 'node:child_process';
import { once } from 'node:events';
import type { Writable } from 'node:stream';

// It keeps the last list that it was sent, and acts when its input ends, which only our end causes.
const SCRIPT = `
trap '' INT TERM HUP QUIT
while read -r signal pids; do
  case $signal in INT) engine=$pids ;; KILL) providers=$pids ;; esac
done
[ -z "$engine" ] || kill -s INT $engine
[ -z "$providers" ] || kill -s KILL -- $providers
[ -z "$1" ] || command -p rm -rf -- "$1"
`;

/**
 * Cleans up after this process however it ends, SIGKILL included. It is a shell in a session of its
 * own, so that no signal to our process group reaches it.
 */
export class Janitor {
  private readonly shell: ChildProcessByStdio<Writable, null, null>;
  private readonly exited: Promise<unknown>;
  private readonly pids = { INT: new Set<number>(), KILL: new Set<number>() };

  /** @param folder is deleted at the end. */
  constructor(folder = '') {
    this.shell = spawn('/bin/sh', ['-c', SCRIPT, 'safe-order-janitor', folder], {
      cwd: '/',
      env: {},
      detached: true,
      stdio: ['pipe', 'ignore', 'ignore'],
    });
    this.exited = once(this.shell, 'exit');
    // Whoever kills the janitor must not end the apply by that.
    this.shell.stdin.on('error', () => undefined);
  }

  /** Has a process sent a signal at the end. Returns a function that takes the order back. */
  signalAtEnd(signal: 'INT' | 'KILL', pid: number | undefined): () => void {
    if (pid === undefined) return () => undefined;
    const pids = this.pids[signal];
    const send = () => this.shell.stdin.write(`${signal} ${[...pids].join(' ')}\n`);
    pids.add(pid);
    send();
    return () => {
      if (pids.delete(pid)) send();
    };
  }

  /** Lets it clean up now, and waits for that. */
  async finish(): Promise<void> {
    this.shell.stdin.end();
    await this.exited;
  }
}
