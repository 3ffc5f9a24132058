import type { ApplyLog, Failure } from '../../analysis/failures/apply-log';
import { groupBy } from '../../terraform/collections';
import { InputError } from '../../terraform/input-error';
import { SourceFile } from '../../terraform/syntax/source-file';
import type { Limit } from '../limits';
import { explainBinary } from '../mistakes';
import { decodeFile } from '../read-file';
import { ErrorReader } from './errors';
import { linesOf } from './lines';
import { PROGRESS, ProgressReader } from './progress';

const LOG_LIMIT: Limit = {
  kind: 'a log',
  mebibytes: 256,
  values: Infinity,
  remedy: 'Errors come last, so pass its end: `tail -n 20000 LOG | safe-order explain -`.',
};
const SAMPLE_LENGTH = 100_000;
/** In text, a NUL is an accident of a terminal or of a rotated file, and rare. */
const MAX_SHARE_OF_DAMAGE = 0.05;
const PLAN_OR_STATE = /^\s*\{[^]{0,200}?"(format_version|terraform_version|encrypted_data)"\s*:/;

/** No message quotes the file, since a plan or a state holds secrets. */
export function readLogFile(path: string): SourceFile {
  const { path: name, text } = decodeFile(path, LOG_LIMIT);
  if (text.includes('\0') && isBinary(text)) throw new InputError(explainBinary(name, text));
  if (PLAN_OR_STATE.test(text)) {
    throw new InputError(
      `${name} is a plan or a state, and \`explain\` reads the output of a failed apply. ` +
        'To find the hazards in a plan, run `safe-order check` on it.',
    );
  }
  return new SourceFile(name, text.replaceAll('\0', ''));
}

function isBinary(text: string): boolean {
  const sample = text.slice(0, SAMPLE_LENGTH);
  const damage = sample.match(/\0+|\uFFFD/g)?.length ?? 0;
  return text.startsWith('PK\x03') || damage > Math.max(2, MAX_SHARE_OF_DAMAGE * sample.length);
}

/** Units print side by side, so each is read by itself. */
export function parseLog(text: string): ApplyLog {
  const numbered = linesOf(text).entries();
  const units = [...groupBy(numbered, ([, { unit }]) => unit)].map(([unit, lines]) => {
    const errors = new ErrorReader();
    const progress = new ProgressReader();
    for (const [at, line] of lines) {
      errors.read(line);
      progress.read(line, at);
    }
    const failures = errors.end().map((failure) => ({ ...failure, unit }));
    const skipped = Array.from(progress.skippedUpdates, (address) => ({ address, unit }));
    return { failures, changes: progress.changes, skipped };
  });
  return {
    failures: withoutRepeats(units.flatMap(({ failures }) => failures)),
    changes: units.flatMap(({ changes }) => changes).sort((a, b) => a.startedAt - b.startedAt),
    skippedUpdates: units.flatMap(({ skipped }) => skipped),
  };
}

/** Wrappers and CI print an error again when they give up. */
function withoutRepeats(failures: readonly Failure[]): Failure[] {
  const keyOf = ({ unit, address, message }: Failure) =>
    JSON.stringify([unit, address, message.replace(/\s+/g, '')]);
  return [...groupBy(failures, keyOf).values()].flatMap((same) => same.slice(0, 1));
}

/** Whether a text is the output of a run, and not just words from an error. */
export function isOutputOfRun(log: string): boolean {
  return PROGRESS.test(log) || /"@level"|\b(Terraform|OpenTofu) |Plan: \d|complete! /.test(log);
}
