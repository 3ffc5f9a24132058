// Comparing two texts takes the square of the number of changes, so a long file is compared in pieces.
import { diffArrays, type StructuredPatchHunk } from 'diff';
import { groupBy } from '../../terraform/collections';

const CONTEXT = 3;
const LINES_IN_A_PIECE = 500;

/** The hunks of a unified diff. */
export function hunksBetween(before: string, after: string): StructuredPatchHunk[] {
  const lines = piecesOf(linesOf(before), linesOf(after))
    .flatMap(([old, next]) => diffArrays(old, next))
    .flatMap(({ added, removed, value }) =>
      value.map((text) => ({ mark: added ? '+' : removed ? '-' : ' ', text })),
    );
  const isNearChange = (at: number) =>
    lines.slice(Math.max(at - CONTEXT, 0), at + CONTEXT + 1).some(({ mark }) => mark !== ' ');

  const hunks: StructuredPatchHunk[] = [];
  let hunk: StructuredPatchHunk | undefined;
  let [oldStart, newStart] = [1, 1];
  for (const [at, { mark, text }] of lines.entries()) {
    const [inOld, inNew] = [Number(mark !== '+'), Number(mark !== '-')];
    if (isNearChange(at)) {
      if (!hunk) hunks.push((hunk = { oldStart, newStart, oldLines: 0, newLines: 0, lines: [] }));
      hunk.oldLines += inOld;
      hunk.newLines += inNew;
      if (text.endsWith('\n')) hunk.lines.push(mark + text.slice(0, -1));
      else hunk.lines.push(mark + text, '\\ No newline at end of file');
    } else hunk = undefined;
    oldStart += inOld;
    newStart += inNew;
  }
  return hunks;
}

const linesOf = (text: string): string[] => text.match(/[^\n]*\n|[^\n]+/g) ?? [];

/** Cuts both texts before lines that stand only once in the second, such as the heads of blocks. */
function piecesOf(old: string[], next: string[]): [string[], string[]][] {
  const places = groupBy(next.keys(), (at) => next[at]);
  const pieces: [string[], string[]][] = [];
  let [oldCut, nextCut] = [0, 0];
  for (const [at, line] of old.entries()) {
    const [place = -1, other] = places.get(line) ?? [];
    if (at - oldCut < LINES_IN_A_PIECE || place < nextCut || other !== undefined) continue;
    pieces.push([old.slice(oldCut, at), next.slice(nextCut, place)]);
    [oldCut, nextCut] = [at, place];
  }
  return [...pieces, [old.slice(oldCut), next.slice(nextCut)]];
}
