// `safe-terraform` and `safe-tofu`. Every command passes here, so this loads as little as it can.
import { constants } from 'node:os';
import { type EngineName, parseInvocation } from '../../gate/engine/invocation';
import { Janitor } from '../../gate/engine/janitor';
import { type Engine, locateEngine } from '../../gate/engine/locate';
import { withReattachments } from '../../gate/engine/reattach';
import { EngineRun, type Exit } from '../../gate/engine/run';
import { InputError } from '../../terraform/input-error';
import { withoutCiCommands } from '../../terraform/log-text';
import { printable } from '../terminal';

export async function main(name: EngineName): Promise<void> {
  // Node's first use of this stream makes a pipe non-blocking, for the engine too, and starting the
  // engine undoes that. So it is used now. A reader that has left must not end an apply.
  process.stderr.on('error', () => undefined);
  const say = (message: string, verbatim: readonly string[] = []) => {
    const lines = [`safe-${name}: ${message}`, ...verbatim];
    const text = lines.map((line) => `${printable(line.replaceAll('\t', '    '))}\n`).join('');
    process.stderr.write(withoutCiCommands(text));
  };

  try {
    if (process.platform === 'win32') {
      throw new InputError(
        `Windows has no socket for ${name} that only you can open. Run safe-${name} in WSL or a Linux container, or add the order with "safe-order fix" and run ${name} itself.`,
      );
    }
    const [, self = '', ...args] = process.argv;
    const engine = locateEngine(name, withReattachments(process.env), self);
    const invocation = parseInvocation(args, process.env);
    if (invocation) {
      const { apply } = await import('./apply.js');
      leaveAs(await apply(engine, invocation, say));
    } else leaveAs(await passOn(engine, args));
  } catch (error) {
    if (!(error instanceof InputError)) throw error;
    const [message = '', ...rest] = error.message.split('\n');
    say(message, rest);
    process.exit(1);
  }
}

async function passOn(engine: Engine, args: readonly string[]): Promise<Exit> {
  const janitor = new Janitor();
  return new EngineRun({ ...engine, args }, janitor).exit.finally(() => janitor.finish());
}

/** Ends as the engine has ended. */
function leaveAs(exit: Exit): void {
  if (typeof exit === 'number') process.exit(exit);
  process.removeAllListeners(exit).kill(process.pid, exit);
  // Node ignores some signals, such as SIGPIPE.
  process.exit(128 + constants.signals[exit]);
}
