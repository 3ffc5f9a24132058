// What the gate finds out before it starts the engine.
import { InputError } from '../terraform/input-error';
import { coverageOf, type InstalledProvider } from './coverage';
import { Configuration } from './engine/configuration';
import { type Command, type Invocation, parseInvocation } from './engine/invocation';
import type { Engine } from './engine/locate';
import { probeEngine } from './engine/probe';
import { CAN_INSPECT } from './engine/processes';
import { REATTACH } from './engine/reattach';
import { foreseeEngine } from './engine/wrapper';

export interface Preparation {
  /** How the engine itself will be started, behind any wrapper. */
  readonly command: Command;
  readonly invocation: Invocation;
  readonly configuration: Configuration;
  readonly gated: readonly InstalledProvider[];
  readonly warnings: readonly string[];
}

/** Returns a warning if nothing can be gated, and throws if gating could do harm. */
export async function prepare(
  engine: Engine,
  asked: Invocation,
  runFolder: string,
): Promise<Preparation | string> {
  const { name, executable } = engine;
  const ignores = `This apply is NOT GATED: ${executable} ignores ${REATTACH}. Use an engine that runs on this machine, or -parallelism=1.`;
  const command = await foreseeEngine(engine, asked, runFolder);
  if (!command) {
    if (!(await probeEngine(engine, runFolder)).reattaches) return ignores;
    throw new InputError(
      `Cannot see with which environment ${executable} starts ${name}, and the providers must get the same. Nothing was applied. Set SAFE_ORDER_${name.toUpperCase()} to the path of the real ${name}, and run safe-${name} inside the wrapper.`,
    );
  }

  const invocation = parseInvocation(command.args, command.env, command.cwd) ?? asked;
  const probe = probeEngine(command, runFolder);
  // The readers of source look for downloaded modules there.
  process.env.TF_DATA_DIR = invocation.dataFolder;
  const configuration = new Configuration(name, invocation);
  const coverage = await coverageOf({ name, env: command.env, invocation, configuration, probe });
  if (!(await probe).reattaches || !command.passesVariable) return ignores;
  if (configuration.mayHaveProvisioners && !CAN_INSPECT) {
    return `This apply is NOT GATED: it has provisioners, and only on Linux can the gate keep an engine that they run away from its providers. Use a Linux container, or add the order with "safe-order fix".`;
  }
  return { command, invocation, configuration, ...coverage };
}
