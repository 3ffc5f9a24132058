// What the gate finds out before it starts the engine.
import type { Catalogue } from '../hazards/catalogue';
import { catalogue } from '../providers';
import { findSettings, type Settings } from '../sources/settings';
import { storeUrlOf } from '../sources/store-url';
import { InputError } from '../terraform/input-error';
import { coverageOf, type InstalledProvider } from './coverage';
import { Configuration } from './engine/configuration';
import { unguardedEngineCall } from './engine/engine-calls';
import { type Command, type Invocation, parseInvocation } from './engine/invocation';
import type { Engine } from './engine/locate';
import { hidesStandIns } from './engine/nested';
import { probeEngine } from './engine/probe';
import { CAN_INSPECT } from './engine/processes';
import { REATTACH } from './engine/reattach';
import { foreseeEngine } from './engine/wrapper';
import type { PlanSource } from './plan/plan-source';
import { mayNeedSlots } from './slots';

export interface Preparation {
  /** How the engine itself will be started, behind any wrapper. */
  readonly command: Command;
  readonly invocation: Invocation;
  readonly configuration: Configuration;
  readonly settings: Settings;
  readonly rules: Catalogue;
  readonly gated: readonly InstalledProvider[];
  readonly warnings: readonly string[];
}

export interface PreparationProps {
  readonly engine: Engine;
  /** As the user has typed it. A wrapper may change it. */
  readonly invocation: Invocation;
  readonly runFolder: string;
  readonly plan: PlanSource;
  readonly keepsTracks: boolean;
}

/** Returns a warning if nothing can be gated, and throws if gating could do harm. */
export async function prepare(props: PreparationProps): Promise<Preparation | string> {
  const { engine, invocation: asked, runFolder, plan, keepsTracks } = props;
  const { name, executable } = engine;
  const ignores = `This apply is NOT GATED: ${executable} ignores ${REATTACH}. Use an engine that runs on this machine, or -parallelism=1.`;
  const command = await foreseeEngine(engine, asked, runFolder);
  if (!command) {
    if (!(await probeEngine(engine, runFolder)).reattaches)
      return unlessShared(ignores, engine, findSettings(asked.folder));
    throw new InputError(
      `Cannot see with which environment ${executable} starts ${name}, and the providers must get the same. Nothing was applied. Set SAFE_ORDER_${name.toUpperCase()} to the path of the real ${name}, and run safe-${name} inside the wrapper.`,
    );
  }

  const invocation = parseInvocation(command.args, command.env, command.cwd) ?? asked;
  const probe = probeEngine(command, runFolder);
  // The readers of source look for downloaded modules there.
  process.env.TF_DATA_DIR = invocation.dataFolder;
  const configuration = new Configuration(name, invocation);
  const settings = findSettings(invocation.folder);
  const rules = catalogue.with(settings.rules);
  plan.follow(command);
  // A saved plan is read while the providers are checked and started.
  const needsPlan = keepsTracks || mayNeedSlots({ invocation, configuration, plan, rules });
  if (needsPlan && invocation.savedPlan !== undefined) void plan.load();

  const coverage = await coverageOf({ name, env: command.env, invocation, configuration, probe });
  const ungated = (warning: string) => unlessShared(warning, engine, settings);
  if (!(await probe).reattaches || !command.passesVariable) return ungated(ignores);
  if (configuration.mayHaveProvisioners && !CAN_INSPECT) {
    return ungated(
      `This apply is NOT GATED: it has provisioners, and only on Linux can the gate keep an engine that they run away from its providers. Use a Linux container, or add the order with "safe-order fix".`,
    );
  }
  const call =
    coverage.gated.length > 0 &&
    unguardedEngineCall(configuration.modules, {
      folder: invocation.folder,
      isShadowed: hidesStandIns(engine.env, command.env),
    });
  if (call) {
    return ungated(
      `This apply is NOT GATED: the provisioner of ${call} seems to run an engine that would inherit ${REATTACH}, and fail. To have it gated, start that command with "unset ${REATTACH};".`,
    );
  }
  return { command, invocation, configuration, settings, rules, ...coverage };
}

/** With a shared lock store the warning is an error, since the team's other applies count on this one's turns. */
function unlessShared(warning: string, { env }: Engine, { locks }: Settings): string {
  const store = storeUrlOf(env, locks);
  if (!store) return warning;
  throw new InputError(
    `${warning} It could take no turns in the lock store ${store.name}, so nothing was applied.`,
  );
}
