// How source says that a rule does not apply to a block.
import { groupBy } from './collections';
import { InputError } from './input-error';
import { type Json, objectsIn } from './json';
import { oncePer } from './memoized';
import type { BlockSyntax, FileSyntax, Span } from './syntax/tree';

/** The key under a JSON block's `"//"` comment that maps suppressed rule IDs to reasons. */
export const SUPPRESSIONS = 'safe_order_suppress';

const MARKER =
  /^(?:#|\/\/|\/\*)\s*safe-order:\s*ignore\b[\s=:]*([^\s*]*?):?(?:\s+(.*?))?\s*(?:\*\/)?$/s;

/** One `# safe-order:ignore RULE reason`. */
export interface Marker extends Span {
  readonly rule: string;
  readonly reason: string;
  /** Where the first thing after it starts that is no comment. */
  readonly above: number;
}

export const markersIn = oncePer((file: FileSyntax): readonly Marker[] => {
  const markers: Marker[] = [];
  const { text } = file.source;
  if (!text.includes('safe-order:')) return markers;

  const blank = /\s*/y;
  let next = { start: -1, above: -1 };
  for (const { start, end } of file.comments.toReversed()) {
    blank.lastIndex = end;
    const after = end + (blank.exec(text)?.[0].length ?? 0);
    next = { start, above: after === next.start ? next.above : after };
    const [found, rule = '', reason = ''] = MARKER.exec(text.slice(start, end)) ?? [];
    if (!found) continue;
    if (rule === '' || reason === '') {
      throw new InputError(
        `${file.source.at(start)}: This ignore has no ${rule ? 'reason' : 'rule'}. Write \`# safe-order:ignore RULE why it is safe here\`.`,
      );
    }
    markers.push({ rule, reason, start, end, above: next.above });
  }
  return markers.reverse();
});

const markersByPlace = oncePer((file: FileSyntax) =>
  groupBy(markersIn(file), ({ above }) => above),
);

export function markersAbove(file: FileSyntax, start: number): readonly Marker[] {
  return markersByPlace(file).get(start) ?? [];
}

export function suppressionsOf(
  file: FileSyntax,
  { start, body }: BlockSyntax,
  address: string,
): Map<string, string> | undefined {
  const markers = markersAbove(file, start);
  const marked = objectsIn(body.remarks as Json | undefined).filter((each) => SUPPRESSIONS in each);
  if (markers.length + marked.length === 0) return undefined;
  const remarks = marked
    .flatMap((remark) => objectsIn(remark[SUPPRESSIONS]))
    .flatMap((reasons) => Object.entries(reasons))
    .map(([rule, reason]) => {
      if (typeof reason === 'string' && reason.trim() !== '') return { rule, reason };
      throw new InputError(
        `${file.source.path}: ${address} suppresses ${rule} without a reason. Say why it is safe here.`,
      );
    });
  const all = [...remarks, ...markers];
  return all.length > 0 ? new Map(all.map(({ rule, reason }) => [rule, reason])) : undefined;
}
