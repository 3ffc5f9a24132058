import { statSync } from 'node:fs';
import { basename, dirname, join, resolve } from 'node:path';
import { listed } from '../../planner/findings';
import type { Plan } from '../../planner/plan';
import { InputError } from '../../terraform/input-error';
import { encode } from '../../sources/encodings';
import { terraformFilesIn } from '../../sources/folders';
import type { Input } from '../../sources/input';
import { readFile, STANDARD_STREAM } from '../../sources/read-file';
import { fileInput, readInput } from '../../sources/read-input';
import { SourceFile } from '../../terraform/syntax/source-file';
import { TerraformFile } from '../../sources/terraform-file';
import { applyPlan } from '../../sources/edits/repair';
import { findingsAndNotes } from '../report/text';
import { review } from '../review';
import { parseIgnore } from '../suppressions';
import { counted, paragraph } from '../terminal';
import { writeFile } from '../../sources/edits/write-file';
import { type Command, EXIT, IGNORE_HELP, required } from './command';

export const fix: Command = {
  usage: 'fix FILE --out FILE',
  summary: 'Add the missing depends_on, anchors and timeouts to a .tf.json file',
  details: `Nothing else in the file changes, and a second run changes nothing.

Options:
  --out FILE           where to write: FILE itself, another file, or - for standard output
${IGNORE_HELP}

Exits 0 when no finding is left, 1 when some need a change by hand, and 2 when nothing was written.`,
  options: ['out', 'ignore'],

  run(operand, options, terminal) {
    const path = required(operand, 'the file to repair', 'fix main.tf.json --out main.tf.json');
    const ignores = options.ignore?.map(parseIgnore) ?? [];
    const input = readInput(path);
    const { file } = input;
    if (!file) throw refusal(input);
    const out = required(options.out, 'where to write', `fix ${path} --out ${path}`);

    const [edits] = review(input, ignores).plans.map(({ plan }) => plan);
    if (!edits) throw refusal(input);
    const text = applyPlan(file, edits, { providersRequiredElsewhere: requiresProviders(path) });
    const isStream = out === STANDARD_STREAM;
    const source = new SourceFile(isStream ? 'stdout' : out, text, file.source.encoding);
    const left = review(fileInput(new TerraformFile(source)), ignores);

    const bytes = encode(text, source.encoding);
    if (isStream) terminal.out(bytes);
    else writeFile(out, bytes, permissionsOf(path));

    const notes = [...left.notes, ...noteOnEncoding(source), ...noteOnCopy(path, out)];
    const summary = summarize(edits, source.path, left.findings.length);
    const sections = [
      ...findingsAndNotes({ ...left, notes }, terminal.columns),
      paragraph('', summary, terminal.columns),
    ];
    (isStream ? terminal.error : terminal.out)(`${sections.join('\n\n')}\n`);
    return left.findings.length > 0 ? EXIT.findings : EXIT.clean;
  },
};

function refusal({ kind, path }: Input): InputError {
  if (kind === 'plan') {
    return new InputError(
      `${path} is a plan, which cannot be edited. Run \`safe-order check\` on it, and make each remedy in the source.`,
    );
  }
  const forApps = ' To repair a whole app, add `SafeOrdering.applyTo(app, { fix: true })` to it.';
  return new InputError(
    `fix takes one .tf.json file, and ${path} is a folder.${kind === 'app' ? forApps : ''}`,
  );
}

/** Whether another file of the same module has its `required_providers` block. */
function requiresProviders(path: string): boolean {
  if (path === STANDARD_STREAM) return false;
  return terraformFilesIn(dirname(path))
    .filter((name) => name !== basename(path))
    .some((name) => readFile(join(dirname(path), name)).text.includes('required_providers'));
}

/** A copy may hold the same secrets as the original, so it is no easier to read. */
function permissionsOf(path: string): number | undefined {
  const stats = path === STANDARD_STREAM ? undefined : statSync(path);
  return stats?.isFile() ? stats.mode | 0o200 : undefined;
}

function noteOnEncoding({ path, encoding }: SourceFile): string[] {
  if (!encoding.hasByteOrderMark && !encoding.name.startsWith('utf16')) return [];
  return [`${path} keeps the input's encoding. Terraform needs UTF-8 without a byte-order mark.`];
}

function noteOnCopy(path: string, out: string): string[] {
  const [original, copy] = [resolve(path), resolve(out)];
  const areSiblings = original !== copy && dirname(original) === dirname(copy);
  if (!areSiblings || ![path, out].every((name) => name.endsWith('.tf.json'))) return [];
  return [`Terraform loads both ${path} and ${out}. Keep only one of them in the folder.`];
}

function summarize({ waits, anchors, timeouts }: Plan, out: string, left: number): string {
  const edits = Object.entries({
    edge: waits.filter(({ added }) => added),
    anchor: anchors,
    timeout: timeouts,
  }).flatMap(([noun, { length }]) => (length > 0 ? [counted(length, noun)] : []));
  return [
    edits.length > 0 ? `Wrote ${listed(edits)} to ${out}.` : `Nothing to add to ${out}.`,
    ...(anchors.length > 0 ? ['Anchors use the null provider: run `terraform init`.'] : []),
    ...(left > 0 ? [`Left to repair by hand: ${counted(left, 'finding')}.`] : []),
  ].join(' ');
}
