// Adds to a list and takes from it, in the layout that it has.
import type { Expression, Span } from '../../terraform/syntax/tree';
import type { Lines } from './hcl-lines';
import { deletion, insertion, type Splice } from './splices';

export type List = Extract<Expression, { kind: 'tuple' }>;

export function extendList(lines: Lines, list: List, entries: readonly string[]): Splice[] {
  const { start, end, items } = list;
  const last = items.at(-1);
  const space = lines.spaceBefore(end - 1);
  const closesOwnLine = lines.textOf(space).includes('\n');
  const opener = lines.at(start);
  const asLines = (at: number, indent: string) =>
    insertion(at, entries.map((entry) => `${lines.breakAt(start)}${indent}${entry},`).join(''));
  // `terraform fmt` indents neither the line of the opening bracket nor that of the closing one.
  const model = items.findLast(
    (item) => item.start > opener.end && item.start < lines.at(end).start,
  );
  const indent = model ? lines.indentAt(model.start) : `${lines.indentAt(start)}  `;

  if (closesOwnLine && (!last || lines.commaAfter(last) !== undefined))
    return [asLines(lines.at(space.start).end, indent)];
  // The last line would need a comma, and at the top no line changes.
  if (lines.isBlank({ start: start + 1, end: opener.end })) return [asLines(opener.end, indent)];

  const text = (last ? ', ' : '') + entries.join(', ');
  const at = last?.end ?? start + 1;
  return [insertion(at, text), ...lines.realignComments(at, text.length)];
}

export function shortenList(lines: Lines, list: List, entries: readonly Span[]): Splice[] {
  const starts = new Set(entries.map(({ start }) => start));
  const cuts = entries.flatMap((entry): Span[] => {
    const comma = lines.commaAfter(entry);
    if (comma !== undefined && !lines.isBlank({ start: entry.end, end: comma }))
      return [entry, { start: comma, end: comma + 1 }];
    const end = comma === undefined ? entry.end : comma + 1;
    const spaces = /^[ \t]*/.exec(lines.textOf({ start: end, end: lines.at(end).end }))?.[0] ?? '';
    const { start } = entry;
    return [lines.ownedBy({ start, end }) ?? { start, end: end + spaces.length }];
  });
  if (list.end > lines.at(list.start).end) return cuts.map(deletion);

  // On one line, the comma after what is now the last entry goes too.
  const lastKept = list.items.findLastIndex(({ start }) => !starts.has(start));
  const [kept, next] = [list.items[lastKept], list.items[lastKept + 1]];
  const tail = kept && next && { start: kept.end, end: next.start };
  if (tail && lines.textOf(tail).trim() === ',') cuts.push(tail);
  const length = cuts.reduce((sum, { start, end }) => sum + end - start, 0);
  return [...cuts.map(deletion), ...lines.realignComments(list.start, -length)];
}
