// Runs the engine so that it gets each signal exactly once: a second one makes it drop its state.
import { type ChildProcess, spawn } from 'node:child_process';
import { once } from 'node:events';
import { closeSync, openSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { isatty } from 'node:tty';
import type { Command } from './invocation';
import type { Janitor } from './janitor';
import { engineBelow, type EngineProcess, isEngine, isRunning } from './processes';
import { Witness } from './witness';

/** An exit code, or the signal that killed the engine. */
export type Exit = number | NodeJS.Signals;

export interface RunListener {
  readonly onSignal?: () => void;
  /** Is told when an engine has started, and when it has ended. A wrapper may run several in turn. */
  readonly onEngine?: (engine: EngineProcess | undefined) => void;
}

const SIGNALS = ['SIGINT', 'SIGTERM', 'SIGQUIT', 'SIGHUP'] as const;
/** `timeout`, npm and systemd signal a process and its group in turn, and mean one signal. */
const SETTLE_MS = 100;
/** Shorter than an engine takes to reach its first provisioner. */
const POLL_MS = 40;

/**
 * With a terminal, the engine and its providers share our process group, since job control and
 * password prompts need that. Without one they get their own, and outlive a signal that ends ours.
 */
export function isOnTerminal(): boolean {
  try {
    closeSync(openSync('/dev/tty', 'r'));
    return true;
  } catch {
    return [0, 1, 2].some(isatty);
  }
}

/** One run of the user's command, which is the engine itself or a wrapper around it. */
export class EngineRun {
  readonly exit: Promise<Exit>;
  private readonly child: ChildProcess;
  private readonly isDetached = !isOnTerminal();
  private readonly isWrapped: boolean;
  private found?: EngineProcess;
  private witness: Witness;
  /** Takes back the order to interrupt the engine should we be killed. */
  private spare: () => void;
  private isSettling = false;
  private hasEnded = false;

  constructor(
    private readonly command: Omit<Command, 'cwd'>,
    private readonly janitor: Janitor,
    private readonly listener: RunListener = {},
  ) {
    const { executable, args, env } = command;
    // They stay to the end, so that a late signal cannot cut the cleaning short.
    for (const signal of SIGNALS) process.on(signal, () => void this.relay(signal));
    this.child = spawn(executable, args, { env, stdio: 'inherit', detached: this.isDetached });
    const { pid } = this.child;
    this.spare = janitor.signalAtEnd('INT', pid);
    this.witness = new Witness(executable, this.isDetached);
    this.isWrapped = !isEngine(executable);
    if (!this.isWrapped && pid !== undefined) this.follow({ ...command, pid, cwd: process.cwd() });
    this.exit = this.waitForEnd();
  }

  /** The engine that runs at this moment. Nothing if there is none, or if it is out of our sight. */
  engine(): EngineProcess | undefined {
    const { found, child } = this;
    if (!this.isWrapped || this.hasEnded || (found && isRunning(found.pid))) return found;
    const hasExited = child.exitCode !== null || child.signalCode !== null;
    const next = hasExited || child.pid === undefined ? undefined : engineBelow(child.pid);
    if (found ?? next) this.follow(next);
    return next;
  }

  /** A wrapper without `exec` would not pass a signal on, so it goes to the engine itself. */
  signal(signal: NodeJS.Signals): void {
    const engine = this.engine();
    if (engine && this.isWrapped) process.kill(engine.pid, signal);
    else this.child.kill(signal);
    this.spare();
  }

  private follow(engine: EngineProcess | undefined): void {
    this.found = engine;
    this.spare();
    this.spare = this.janitor.signalAtEnd('INT', engine?.pid ?? this.child.pid);
    this.listener.onEngine?.(engine);
  }

  private async relay(signal: NodeJS.Signals): Promise<void> {
    // Node forgets that `nohup` has told it to ignore this one.
    if (this.isSettling || (signal === 'SIGHUP' && ![0, 1, 2].some(isatty))) return;
    this.isSettling = true;
    this.listener.onSignal?.();
    await sleep(SETTLE_MS);
    if (this.hasEnded) return;
    const present = this.witness;
    this.witness = new Witness(this.command.executable, this.isDetached);
    if (await present.testify()) this.spare();
    else this.signal(signal);
    this.isSettling = false;
  }

  private async waitForEnd(): Promise<Exit> {
    const poll = this.isWrapped ? setInterval(() => this.engine(), POLL_MS) : undefined;
    try {
      await once(this.child, 'exit');
      // A signal may end a wrapper while its engine still needs its providers to finish.
      while (this.isWrapped && this.engine()) await sleep(POLL_MS);
      return this.child.signalCode ?? this.child.exitCode ?? 1;
    } finally {
      clearInterval(poll);
      this.hasEnded = true;
      this.spare();
      await this.witness.testify();
    }
  }
}
