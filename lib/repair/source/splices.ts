import type { Span } from '../../terraform/syntax/tree';

/** Text that takes the place of a span, which is empty for an insertion. */
export interface Splice extends Span {
  readonly text: string;
}

export function insertion(at: number, text: string): Splice {
  return { start: at, end: at, text };
}

export function deletion({ start, end }: Span): Splice {
  return { start, end, text: '' };
}

/** Deletions may overlap. Insertions at one place keep their order. */
export function spliced(original: string, splices: readonly Splice[]): string {
  let copied = 0;
  const pieces = [...splices]
    .sort((a, b) => a.start - b.start || a.end - b.end)
    .map(({ start, end, text }) => {
      const piece = original.slice(copied, start) + text;
      copied = Math.max(copied, end);
      return piece;
    });
  return pieces.join('') + original.slice(copied);
}
