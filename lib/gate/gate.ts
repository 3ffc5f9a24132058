// One gated apply, from the checks before it to the cleaning after it.
import { rmSync } from 'node:fs';
import { join } from 'node:path';
import type { Rule } from '../hazards/rule';
import { builtInRules } from '../providers';
import { type Coverage, coverageOf } from './coverage';
import { Dispatcher } from './dispatcher';
import { verify } from './engine/installation';
import type { Invocation } from './engine/invocation';
import { Janitor } from './engine/janitor';
import type { Engine } from './engine/locate';
import { probeEngine } from './engine/probe';
import { reattachment, usersReattachments, withReattachments } from './engine/reattach';
import { type Exit, runEngine } from './engine/run';
import { Journal, type JournalProps, type Track } from './journal';
import { ProviderPool } from './plugin/provider-pool';
import { Proxy } from './proxy';
import { makePrivate, newRunFolder } from './run-folder';
import { joinNeighbours, type LockSettings } from './locks/open';
import { Rulebook } from './schedule/rulebook';

export interface GateProps extends JournalProps, LockSettings {
  readonly engine: Engine;
  readonly invocation: Invocation;
  /** The user's own, which hold beside the built-in ones. */
  readonly rules: readonly Rule[];
  /** @default 1 */
  readonly lanes?: number;
  /** @default 30 minutes */
  readonly retryForMs?: number;
}

export interface Outcome {
  readonly exit: Exit;
  readonly tracks: readonly Track[];
}

const DEFAULT_RETRY_FOR_MS = 30 * 60_000;
/** A call that waits with us holds one of the engine's slots, so it gets more than it can fill. */
const ENGINE_SLOTS = 100_000;

export async function runGated(props: GateProps): Promise<Outcome> {
  const folder = newRunFolder(props.engine.env);
  const janitor = new Janitor(folder);
  try {
    makePrivate(folder);
    const coverage = coverageOf(
      props.engine,
      props.invocation,
      await probeEngine(props.engine, folder),
    );
    for (const warning of coverage.warnings) props.say(warning);
    await Promise.all(coverage.gated.map((provider) => verify(provider, props.engine.name)));
    return await standBetween(props, coverage, folder, janitor);
  } finally {
    await janitor.finish();
    rmSync(folder, { recursive: true, force: true });
  }
}

async function standBetween(
  props: GateProps,
  coverage: Coverage,
  folder: string,
  janitor: Janitor,
): Promise<Outcome> {
  const { engine, invocation, say, rules, lanes = 1, retryForMs = DEFAULT_RETRY_FOR_MS } = props;
  const slots = invocation.parallelism;
  const versions = Object.fromEntries(coverage.gated.map(({ name, version }) => [name, version]));
  const rulebook = new Rulebook([...builtInRules, ...rules], versions, Math.min(lanes, slots));
  const journal = new Journal(props);
  const neighbours = await joinNeighbours({
    ...props,
    env: engine.env,
    folder: invocation.folder,
    runFolder: folder,
  });
  const dispatcher = new Dispatcher({ slots, retryForMs, rulebook, neighbours, journal });
  const proxy = new Proxy(dispatcher);
  // The engine needs us until it has the results of the calls that run.
  process.on('uncaughtException', dispatcher.fail);
  try {
    const ours = await Promise.all(
      coverage.gated.map(async ({ address, name, executable }, index) => {
        const launch = { name, executable, cwd: invocation.folder, env: engine.env };
        const pool = new ProviderPool({ ...launch, socketFolder: folder, janitor, onCrash: say });
        const socket = join(folder, `provider${index}`);
        const [protocol] = await Promise.all([pool.protocol(), proxy.listen(socket, pool)]);
        return [address, reattachment(socket, protocol)] as const;
      }),
    );
    const entries = { ...usersReattachments(engine), ...Object.fromEntries(ours) };
    const exit = await runEngine(
      withReattachments(engine, entries),
      argumentsFor(invocation, coverage),
      janitor,
      dispatcher.halt,
    );
    // A turn that was lost may show only now.
    await neighbours.leave();
    journal.summarize();
    return { exit: exit === 0 && dispatcher.hasFailed ? 1 : exit, tracks: journal.tracks };
  } finally {
    dispatcher.halt();
    await proxy.close();
    await neighbours.leave();
    process.off('uncaughtException', dispatcher.fail);
  }
}

/** The engine keeps its own limit wherever ours could not take its place. */
function argumentsFor(invocation: Invocation, { gated, warnings }: Coverage): readonly string[] {
  const boundsAll = gated.length > 0 && warnings.length === 0;
  // Whoever asks for one thing at a time means provisioners too.
  const isSerial = invocation.parallelism === 1;
  const raised = boundsAll && !isSerial ? invocation.withParallelism(ENGINE_SLOTS) : undefined;
  return raised ?? invocation.args;
}
