import { Scanner } from '../../terraform/syntax/scanner';
import type { FileSyntax, Span } from '../../terraform/syntax/tree';
import type { Splice } from './splices';

/** The layout of a file of native syntax, which its tree leaves out. */
export class Lines {
  private readonly text: string;
  private commentsByEnd?: Map<number, Span>;

  constructor(private readonly file: FileSyntax) {
    this.text = file.source.text;
  }

  /** The line around an offset, without its line break. */
  at(offset: number): Span {
    const { text } = this;
    const start = offset === 0 ? 0 : text.lastIndexOf('\n', offset - 1) + 1;
    const feed = text.indexOf('\n', offset);
    return { start, end: feed < 0 ? text.length : feed - Number(text[feed - 1] === '\r') };
  }

  before({ start }: Span): Span | undefined {
    return start === 0 ? undefined : this.at(start - 1);
  }

  after({ end }: Span): Span | undefined {
    const feed = this.text.indexOf('\n', end);
    return feed < 0 ? undefined : this.at(feed + 1);
  }

  textOf({ start, end }: Span): string {
    return this.text.slice(start, end);
  }

  isBlank(span: Span | undefined): span is Span {
    return span !== undefined && this.textOf(span).trim() === '';
  }

  /** The line break in use here: a file may have both kinds. */
  breakAt(offset: number): string {
    const next = this.text.indexOf('\n', offset);
    const feed = next < 0 ? this.text.lastIndexOf('\n') : next;
    return this.text[feed - 1] === '\r' ? '\r\n' : '\n';
  }

  indentAt(offset: number): string {
    return /^[ \t]*/.exec(this.textOf(this.at(offset)))?.[0] ?? '';
  }

  /** The whole lines of a span, with the last line break, unless something else stands on them. */
  ownedBy({ start, end }: Span): Span | undefined {
    const [first, last] = [this.at(start), this.at(end)];
    const margins = [
      { start: first.start, end: start },
      { start: end, end: last.end },
    ];
    if (!margins.every((margin) => this.isBlank(margin))) return undefined;
    return { start: first.start, end: this.after(last)?.start ?? last.end };
  }

  /** The blank space that ends at an offset. */
  spaceBefore(end: number): Span {
    let start = end;
    while (/[ \t\r\n]/.test(this.text.charAt(start - 1))) start--;
    return { start, end };
  }

  commaAfter({ end }: Span): number | undefined {
    const scanner = new Scanner(this.file.source);
    scanner.at = end;
    return scanner.peek(true) === ',' ? scanner.at : undefined;
  }

  /**
   * `terraform fmt` lines up the comments that end consecutive lines. Keeps them so when one line
   * grows by some characters, or shrinks.
   */
  realignComments(offset: number, growth: number): Splice[] {
    const gaps: (Span & { width: number; column: number })[] = [];
    const own = this.at(offset);
    const collect = (first: Span | undefined, next: (line: Span) => Span | undefined) => {
      for (let line = first; line; line = next(line)) {
        const gap = this.gapBeforeComment(line);
        if (!gap) return;
        const width = gap.start - line.start + (line === own ? growth : 0);
        gaps.push({ ...gap, width, column: gap.end - line.start });
      }
    };
    collect(own, (line) => this.after(line));
    if (gaps.length > 0) collect(this.before(own), (line) => this.before(line));
    if (gaps.length < 2 || gaps.some(({ column }) => column !== gaps[0]?.column)) return [];
    const column = gaps.reduce((widest, { width }) => Math.max(widest, width), 0) + 1;
    return gaps.map(({ start, end, width }) => ({ start, end, text: ' '.repeat(column - width) }));
  }

  private gapBeforeComment(line: Span): Span | undefined {
    this.commentsByEnd ??= new Map(this.file.comments.map((comment) => [comment.end, comment]));
    const comment = this.commentsByEnd.get(line.end);
    if (!comment || this.text.startsWith('/*', comment.start)) return undefined;
    const gap = this.spaceBefore(comment.start);
    return gap.start > line.start ? gap : undefined;
  }
}
