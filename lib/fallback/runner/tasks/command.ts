import { execute } from '../command/execute';
import { IS_WINDOWS } from '../command/process-tree';
import { avoidBatchFile } from '../command/windows';
import { VARIABLE_PREFIX } from '../contract';
import { formatDuration } from '../../../terraform/durations';
import { messageOf, Permanent, Transient } from '../errors';
import { durationInput, listInput, mapInput, textInput } from '../inputs';
import { mask, print, relay } from '../output';
import { Deadline, retry } from '../retry';

/** Patterns are matched against the end of the output, where programs put their errors. */
const REMEMBERED_CHARACTERS = 256 * 1024;

/** The attempt that starts at the deadline still needs time to fail in its own words. */
const LAST_ATTEMPT_MS = 5_000;

/** Runs the user's program until it succeeds, fails for good or runs out of time. */
export async function run(): Promise<void> {
  const [program, ...args] = listInput('command_line');
  if (program === undefined) {
    print('This step was created without a destroy command, so there is nothing to undo.');
    return;
  }
  const patterns = listInput('retry_on').map(parsePattern);
  const deadline = new Deadline(durationInput('timeout'));
  const given = mapInput('environment');
  for (const [name, value] of Object.entries(given)) mask(name, value);
  const inherited = Object.entries(process.env).filter(
    ([name]) => !name.startsWith(VARIABLE_PREFIX),
  );
  const environment = { ...Object.fromEntries(inherited), ...given };
  const asWritten = { program, args };
  const invocation = IS_WINDOWS
    ? avoidBatchFile(asWritten, given.PATH ?? given.Path ?? process.env.PATH ?? '')
    : asWritten;
  const workingDirectory = textInput('working_directory', '.');
  const remedy = 'Read its output above. If it only needs more time, raise its timeout.';

  await retry({ waitingFor: `${program} to succeed`, remedy, deadline }, async () => {
    let output = '';
    const { code, signal, stoppedBy } = await execute({
      ...invocation,
      environment,
      workingDirectory,
      limitMs: Math.max(deadline.leftMs, Math.min(deadline.totalMs, LAST_ATTEMPT_MS)),
      onLine: (line) => {
        relay(line);
        output += `${line}\n`;
        if (output.length > 2 * REMEMBERED_CHARACTERS) {
          output = output.slice(-REMEMBERED_CHARACTERS);
        }
      },
    }).catch((error: unknown) => {
      throw new Permanent(
        `${program} cannot be started: ${messageOf(error)}`,
        `Check that it is installed where Terraform runs, and that the folder "${workingDirectory}" exists. Arguments belong in args.`,
      );
    });

    if (stoppedBy === 'limit') {
      const limit = formatDuration(deadline.totalMs);
      throw new Permanent(`${program} was stopped at the limit of ${limit}.`, remedy);
    }
    if (stoppedBy) throw new Permanent(`${program} was interrupted.`, 'Run Terraform again.');
    if (code === 0) return;
    const ending = signal ? `was ended by ${signal}` : `exited with ${String(code)}`;
    const pattern = patterns.find((each) => output.search(each) >= 0);
    if (pattern) throw new Transient(`It ${ending}, and its output matches ${String(pattern)}.`);
    throw new Permanent(
      `${program} ${ending}, and its output matches nothing in retryOn.`,
      'Read its output above. If this error passes with time, add it to retryOn.',
    );
  });
}

/** Reads a regular expression as `String` writes it: `/source/flags`. */
function parsePattern(text: string): RegExp {
  const end = text.lastIndexOf('/');
  return new RegExp(text.slice(1, end), text.slice(end + 1));
}
