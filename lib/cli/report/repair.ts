import { listed } from '../../analysis/findings';
import { type Edit, ofKind } from '../../repair/source/edit';
import type { Repaired } from '../../sources/editing/repair-input';
import type { Review } from '../../review/review';
import { counted, paragraph } from '../terminal';
import { findingsAndNotes } from './text';

/** `2 edges and 1 anchor`, or nothing. */
export function describeEdits(edits: readonly Edit[]): string {
  const count = (...kinds: Edit['kind'][]) =>
    edits.filter(({ kind }) => kinds.includes(kind)).length;
  const counts = {
    edge: count('edge') + edits.flatMap((edit) => ('edges' in edit ? edit.edges : [])).length,
    variable: count('variable'),
    argument: count('argument'),
    anchor: count('anchor', 'anchor-update'),
    timeout: count('timeout'),
    lock: count('lock'),
    renaming: count('moved-edge'),
    removal: count('stale-edge', 'stale-anchor'),
  };
  return listed(
    Object.entries(counts).flatMap(([noun, total]) => (total > 0 ? counted(total, noun) : [])),
  );
}

/** What is left to do, and then what was done. */
export function repairReport(
  { left, edits, notes }: Repaired<Review>,
  done: string,
  columns?: number,
): string {
  const { errors = [] } = left.input;
  const needsInit = ofKind(edits, 'anchor').some(({ anchor }) => anchor.type === 'null_resource');
  const summary = [
    done,
    ...(needsInit ? ['Anchors use the null provider: run `terraform init`.'] : []),
    ...(left.findings.length > 0
      ? [`Left to repair by hand: ${counted(left.findings.length, 'finding')}.`]
      : []),
    ...(errors.length > 0
      ? [`Not repaired: ${counted(errors.length, 'folder')} that could not be read.`]
      : []),
  ];
  const sections = [
    ...findingsAndNotes({ ...left, notes: [...errors, ...notes, ...left.notes] }, columns),
    paragraph('', summary.join(' '), columns),
  ];
  return `${sections.join('\n\n')}\n`;
}
