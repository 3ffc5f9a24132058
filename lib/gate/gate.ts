// One gated apply, from the checks before it to the cleaning after it.
import { rmSync } from 'node:fs';
import { Dispatcher } from './dispatcher';
import type { Invocation } from './engine/invocation';
import { Janitor } from './engine/janitor';
import type { Engine } from './engine/locate';
import { EngineRun, type Exit } from './engine/run';
import { GatedEngine } from './gated-engine';
import { Journal, type JournalProps, type Track } from './journal';
import { joinNeighbours } from './locks/open';
import { Forecast } from './plan/forecast';
import { PlanSource } from './plan/plan-source';
import { type GatedProvider, ProviderPool } from './plugin/provider-pool';
import { ProviderLog } from './plugin/provider-output';
import { type Preparation, prepare } from './preparation';
import { explainFullDisk, makePrivate, newRunFolder } from './run-folder';
import { Declared } from './schedule/declared';
import { Rulebook } from './schedule/rulebook';
import { furtherSlots } from './slots';
import { typingErrorsOf } from './typing-errors';

export interface GateProps extends Pick<JournalProps, 'say' | 'showsNames'> {
  readonly engine: Engine;
  readonly invocation: Invocation;
  /** Whether the outcome's tracks are wanted, for which the plan must be read. */
  readonly keepsTracks: boolean;
}

export interface Outcome {
  readonly exit: Exit;
  readonly tracks: readonly Track[];
}

interface Run extends GateProps {
  readonly runFolder: string;
  readonly janitor: Janitor;
  readonly plan: PlanSource;
  /** All that were started, to be closed at the end. */
  readonly pools: ProviderPool[];
}

const DEFAULT_RETRY_FOR_MS = 30 * 60_000;

export async function runGated(props: GateProps): Promise<Outcome> {
  const { engine, invocation, say, keepsTracks } = props;
  const runFolder = newRunFolder(engine.env);
  const janitor = new Janitor(runFolder);
  const plan = new PlanSource({
    name: engine.name,
    runFolder,
    janitor,
    isAlwaysNeeded: keepsTracks,
  });
  const run: Run = { ...props, runFolder, janitor, plan, pools: [] };
  try {
    makePrivate(runFolder);
    const prepared = await prepare(run);
    if (typeof prepared !== 'string') return await standBetween(run, prepared);
    say(prepared);
    return {
      exit: await new EngineRun({ ...engine, args: invocation.args }, janitor).exit,
      tracks: [],
    };
  } catch (error) {
    throw explainFullDisk(error, runFolder) ?? error;
  } finally {
    plan.close();
    await Promise.all(run.pools.map((pool) => pool.close()));
    await janitor.finish();
    rmSync(runFolder, { recursive: true, force: true });
  }
}

/** Only a running provider tells its protocol. One that does not start is left to the engine. */
async function startProviders(
  { say, runFolder, janitor, pools }: Run,
  { gated, command, invocation }: Preparation,
): Promise<GatedProvider[]> {
  const common = { cwd: invocation.folder, env: command.env, socketFolder: runFolder, janitor };
  const log = new ProviderLog(say);
  const started = gated.map(async ({ address, name, executable }) => {
    const pool = new ProviderPool({ ...common, name, executable, log, onCrash: say });
    pools.push(pool);
    try {
      return [{ address, pool, protocol: await pool.protocol() }];
    } catch (error) {
      const [summary = '', ...output] = (error as Error).message.split('\n');
      say(`${address} is NOT GATED. ${summary}`, output);
      return [];
    }
  });
  return (await Promise.all(started)).flat();
}

async function standBetween(given: Run, prepared: Preparation): Promise<Outcome> {
  const { engine, say, plan, keepsTracks } = given;
  const { invocation, configuration, settings, rules, gated, warnings } = prepared;
  const { lanes = 1, retryForMs = DEFAULT_RETRY_FOR_MS } = settings;
  for (const warning of [...warnings, ...typingErrorsOf(settings, configuration)]) say(warning);
  const providers = await startProviders(given, prepared);
  const gatesAll = providers.length === gated.length && warnings.length === 0;

  const slots = invocation.parallelism;
  const versions = Object.fromEntries(gated.map(({ name, version }) => [name, version]));
  // A saved plan may be older than the source.
  const declared = new Declared(() =>
    configuration.isWhole && invocation.savedPlan === undefined ? configuration.estate : undefined,
  );
  const newRulebook = () => new Rulebook(rules, versions, Math.min(lanes, slots), declared);
  plan.watchFrom({
    providers: gatesAll ? providers : undefined,
    forecast: new Forecast(newRulebook()),
  });

  const further = gatesAll
    ? await furtherSlots({ invocation, configuration, plan, rules }, settings.secondTry)
    : 0;
  const raised = further > 0 ? given.invocation.withParallelism(slots + further) : undefined;
  const engineSlots = raised ? slots + further : slots;
  const gatedEngine = new GatedEngine({
    ...given,
    ...{ invocation, providers },
    args: raised ?? given.invocation.args,
    raisedTo: raised && engineSlots,
    mayHaveProvisioners: configuration.mayHaveProvisioners,
  });

  const journal = new Journal(given);
  const neighbours = await joinNeighbours({
    ...settings,
    ...given,
    env: engine.env,
    folder: invocation.folder,
  });
  const dispatcher = new Dispatcher({
    ...settings,
    ...{ slots, engineSlots, retryForMs, plan, neighbours, journal },
    rulebook: newRulebook(),
    source: () => configuration.estate,
    isEngineAtWork: gatedEngine.isAtWork,
  });

  // The engine needs us until it has the results of the calls that run.
  process.on('uncaughtException', dispatcher.fail);
  try {
    const exit = await gatedEngine.runThrough(dispatcher);
    if (exit === 0) await dispatcher.confirmSuccess();
    // A turn that was lost may show only now.
    await neighbours.leave();
    await journal.summarize();
    const tracks = keepsTracks ? await journal.tracks() : [];
    return { exit: exit === 0 && dispatcher.hasFailed ? 1 : exit, tracks };
  } finally {
    dispatcher.halt();
    await neighbours.leave();
    process.off('uncaughtException', dispatcher.fail);
  }
}
