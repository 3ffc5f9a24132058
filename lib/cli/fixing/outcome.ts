import { listed } from '../../analysis/findings';
import { type Edit, ofKind } from '../../repair/source/edit';
import type { Repair } from '../../repair/source/repair';
import type { Input } from '../../sources/input';
import { InputError } from '../../terraform/input-error';
import { EXIT } from '../commands/command';
import { findingsAndNotes } from '../report/text';
import type { Review } from '../review';
import { counted, paragraph } from '../terminal';

/** `2 edges and 1 anchor`, or nothing. */
export function describeEdits(edits: readonly Edit[]): string {
  const count = (...kinds: Edit['kind'][]) =>
    edits.filter(({ kind }) => kinds.includes(kind)).length;
  const counts = {
    edge: count('edge') + ofKind(edits, 'anchor').flatMap(({ edges }) => edges).length,
    anchor: count('anchor', 'anchor-update'),
    timeout: count('timeout'),
    lock: count('lock'),
    removal: count('stale-edge', 'stale-anchor'),
  };
  return listed(
    Object.entries(counts).flatMap(([noun, total]) => (total > 0 ? counted(total, noun) : [])),
  );
}

/** What is left to do, and the exit code. */
export function outcomeOf(
  { left, edits, obstacles }: Repair<Review>,
  done: string,
  notes: readonly string[],
  columns?: number,
): { text: string; code: number } {
  const { length } = left.findings;
  const summary = [
    done,
    ...(ofKind(edits, 'anchor').some(({ anchor }) => anchor.type === 'null_resource')
      ? ['Anchors use the null provider: run `terraform init`.']
      : []),
    ...(length > 0 ? [`Left to repair by hand: ${counted(length, 'finding')}.`] : []),
  ];
  const sections = [
    ...findingsAndNotes({ ...left, notes: [...obstacles, ...left.notes, ...notes] }, columns),
    paragraph('', summary.join(' '), columns),
  ];
  return { text: `${sections.join('\n\n')}\n`, code: length > 0 ? EXIT.findings : EXIT.clean };
}

export function refuseUneditable({ kind, path, errors: [error] = [] }: Input): void {
  if (error) throw new InputError(error);
  if (kind === 'plan')
    throw new InputError(
      `${path} is a plan, which cannot be edited. Run \`safe-order fix\` on the folder of its source.`,
    );
  if (kind === 'app')
    throw new InputError(
      `${path} is what \`cdktf synth\` writes. To repair an app, add \`SafeOrdering.applyTo(app, { fix: true })\` to it.`,
    );
}
