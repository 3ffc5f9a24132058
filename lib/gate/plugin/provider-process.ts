import { type ChildProcessByStdio, spawn } from 'node:child_process';
import { type ClientHttp2Session, connect } from 'node:http2';
import { createInterface } from 'node:readline';
import type { Readable } from 'node:stream';
import { setTimeout as sleep } from 'node:timers/promises';
import { InputError } from '../../terraform/input-error';
import type { Environment } from '../engine/invocation';
import type { Janitor } from '../engine/janitor';
import { isOnTerminal } from '../engine/run';
import {
  type Call,
  failure,
  framed,
  NOTHING,
  type Reply,
  send,
  SESSION_OPTIONS,
  STATUS,
} from './grpc';
import { dial, type Handshake, HANDSHAKE_VARIABLES, parseHandshake } from './handshake';
import { type ProviderLog, ProviderOutput, SILENT_SDK } from './provider-output';

/** How to start a provider. */
export interface Launch {
  readonly name: string;
  readonly executable: string;
  readonly cwd: string;
  readonly env: Environment;
  readonly socketFolder: string;
  readonly janitor: Janitor;
  readonly log: ProviderLog;
  /** Is told how a provider that was serving has ended unasked. */
  readonly onCrash: (summary: string, output: readonly string[]) => void;
}

/** As long as the engine allows. */
const START_MS = 60_000;
const SHUTDOWN_MS = 2_000;
/** A child of the provider may keep its pipes open for good. */
const LAST_WORDS_MS = 200;

const emptyCall = (path: string): Call => ({ path, body: framed(NOTHING) });

/** One unmodified provider, started as the engine would start it. */
export class ProviderProcess {
  /** The version of the protocol that it speaks. Rejects if it does not start. */
  readonly protocol: Promise<number>;
  hasEnded = false;
  /** How many calls it has yet to answer. */
  pending = 0;
  private readonly child: ChildProcessByStdio<null, Readable, Readable>;
  private readonly output: ProviderOutput;
  /** Says how it ended. */
  private readonly ended: Promise<string>;
  private session?: ClientHttp2Session;
  private stopped?: Promise<void>;

  constructor(private readonly launch: Launch) {
    const { name, executable, cwd, env, socketFolder, janitor, log } = launch;
    const writeLog = log.writerFor(env, name);
    this.child = spawn(executable, [], {
      cwd,
      env: {
        ...(writeLog ? {} : SILENT_SDK),
        ...env,
        ...HANDSHAKE_VARIABLES,
        PLUGIN_UNIX_SOCKET_DIR: socketFolder,
      },
      detached: !isOnTerminal(),
      stdio: ['ignore', 'pipe', 'pipe'],
    });
    const forget = janitor.signalAtEnd('KILL', this.child.pid);
    this.output = new ProviderOutput(this.child.stderr, writeLog);
    this.ended = this.watch(forget);
    this.protocol = this.greet();
    this.protocol.catch(() => void this.stop());
  }

  /** Never rejects: a provider that is gone fails the call. */
  async call(call: Call, onData?: (chunk: Buffer) => void): Promise<Reply> {
    this.pending++;
    try {
      // Nothing is awaited once it runs, so that calls arrive in the order in which they were let in.
      if (!this.session) await this.protocol;
      return await send(this.session as ClientHttp2Session, call, onData);
    } catch (error) {
      return failure(STATUS.unavailable, (error as Error).message);
    } finally {
      this.pending--;
    }
  }

  stop(): Promise<void> {
    return (this.stopped ??= this.shutDown());
  }

  private async shutDown(): Promise<void> {
    const timer = setTimeout(() => this.child.kill('SIGKILL'), this.session ? SHUTDOWN_MS : 0);
    if (this.session) void send(this.session, emptyCall('/plugin.GRPCController/Shutdown'));
    await this.ended;
    clearTimeout(timer);
  }

  private async watch(onExit: () => void): Promise<string> {
    const { child, launch } = this;
    const closed = new Promise((resolve) => child.on('close', resolve));
    const how = await new Promise<string>((resolve) => {
      child.on('exit', (code, signal) => {
        resolve(signal ? `was killed by ${signal}` : `exited with code ${code ?? 0}`);
      });
      child.on('error', ({ message }) => {
        resolve(`failed with "${message}"`);
      });
    });
    const isCrash = this.session !== undefined && !this.stopped;
    this.hasEnded = true;
    onExit();
    await Promise.race([closed, sleep(LAST_WORDS_MS, undefined, { ref: false })]);
    for (const stream of [child.stdout, child.stderr, this.session]) stream?.destroy();
    if (isCrash) launch.onCrash(`The provider ${launch.name} ${how}.`, this.output.lastWords);
    return how;
  }

  private async greet(): Promise<number> {
    const lines = createInterface(this.child.stdout);
    const greeting = await Promise.race([
      new Promise<Handshake | string>((resolve) =>
        lines.once('line', (line) => {
          resolve(parseHandshake(line) ?? `printed "${line}" in place of a handshake`);
        }),
      ),
      this.ended,
      sleep(START_MS, 'did not start within a minute', { ref: false }),
    ]);
    if (typeof greeting === 'string') {
      const summary = `The provider ${this.launch.executable} ${greeting}.`;
      throw new InputError([summary, ...this.output.lastWords].join('\n'));
    }

    this.output.beginServing();
    this.session = connect('http://localhost', {
      ...SESSION_OPTIONS,
      createConnection: () => dial(greeting),
    }).on('error', () => undefined);
    // What a provider prints goes into this stream, and blocks it unless somebody reads.
    void send(this.session, emptyCall('/plugin.GRPCStdio/StreamStdio'), () => undefined);
    return greeting.protocol;
  }
}
