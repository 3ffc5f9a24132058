import { InputError } from '../input-error';
import type { SourceFile } from './source-file';
import type { Span } from './tree';

/** Real source nests about twenty deep. The limit keeps recursion over the tree safe. */
export const MAX_NESTING = 256;

const NAME = /[\p{ID_Start}_][\p{ID_Continue}-]*/uy;
/** Nearly every name is one, and the pattern above is slow to compile and to run. */
const ASCII_NAME = /[A-Za-z_][\w-]*/y;
const LAST_ASCII = 127;

/** A place in a text of HCL, and the smallest steps from it. */
export class Scanner {
  at = 0;
  readonly comments: Span[] = [];
  readonly text: string;
  /** Within brackets a line break is blank space; elsewhere it ends an argument. */
  skipsLines = false;
  private depth = 0;

  constructor(readonly source: SourceFile) {
    this.text = source.text;
  }

  /** Passes over blank space and comments, and returns the next character, or nothing at the end. */
  peek(skipsLines = this.skipsLines): string {
    const { text } = this;
    for (;;) {
      const character = text.charAt(this.at);
      if (character === ' ' || character === '\t') this.at++;
      else if (character === '\r' && text[this.at + 1] === '\n') this.at++;
      else if (character === '\n' && skipsLines) this.at++;
      else if (character === '#' || (character === '/' && text[this.at + 1] === '/')) {
        const end = text.indexOf('\n', this.at);
        this.comment(end < 0 ? text.length : text[end - 1] === '\r' ? end - 1 : end);
      } else if (character === '/' && text[this.at + 1] === '*') {
        const end = text.indexOf('*/', this.at + 2);
        if (end < 0) throw this.error('This comment is not closed with */');
        this.comment(end + 2);
      } else return character;
    }
  }

  /** Takes a piece of punctuation if it comes next. */
  take(expected: string): boolean {
    const next = this.peek();
    if (next !== expected && (expected.length === 1 || !this.text.startsWith(expected, this.at)))
      return false;
    this.at += expected.length;
    return true;
  }

  expect(expected: string, purpose: string): void {
    if (!this.take(expected)) throw this.unexpected(`${expected} ${purpose}`);
  }

  /** Takes what a sticky pattern matches at this very place. */
  match(pattern: RegExp): RegExpExecArray | undefined {
    pattern.lastIndex = this.at;
    const found = pattern.exec(this.text) ?? undefined;
    if (found) this.at = pattern.lastIndex;
    return found;
  }

  /** The same without the pattern's groups. */
  takeText(pattern: RegExp): string | undefined {
    const start = (pattern.lastIndex = this.at);
    if (!pattern.test(this.text)) return undefined;
    this.at = pattern.lastIndex;
    return this.text.slice(start, this.at);
  }

  takeName(): string | undefined {
    this.peek();
    const start = this.at;
    const name = this.takeText(ASCII_NAME);
    if (this.at === this.text.length || this.text.charCodeAt(this.at) <= LAST_ASCII) return name;
    this.at = start;
    return this.takeText(NAME);
  }

  expectName(purpose: string): string {
    const name = this.takeName();
    if (name === undefined) throw this.unexpected(`a name ${purpose}`);
    return name;
  }

  takeKeyword(keyword: string): boolean {
    this.peek();
    const start = this.at;
    if (this.text.startsWith(keyword, start) && this.takeName() === keyword) return true;
    this.at = start;
    return false;
  }

  /** Reads something nested, with its own meaning of a line break. */
  within<T>(skipsLines: boolean, read: (scanner: this) => T): T {
    const { skipsLines: outside, depth } = this;
    this.skipsLines = skipsLines;
    this.deepen();
    const result = read(this);
    this.skipsLines = outside;
    this.depth = depth;
    return result;
  }

  /** Counts one more level of the tree, until the enclosing `within` ends. */
  deepen(): void {
    if (++this.depth > MAX_NESTING)
      throw this.error(`This nests deeper than the limit of ${MAX_NESTING}. Split it over locals`);
  }

  /** No message quotes the source, which may hold secrets. */
  unexpected(wanted: string): InputError {
    const character = this.peek();
    if (character === '') return this.error(`The text ends where ${wanted} should stand`);
    const hint = HINTS.find(([pattern]) => pattern.test(character))?.[1] ?? '';
    return this.error(`Expected ${wanted}${hint}`);
  }

  error(problem: string, at = this.at): InputError {
    return new InputError(`${this.source.at(at)}: ${problem}.`);
  }

  private comment(end: number): void {
    if ((this.comments.at(-1)?.start ?? -1) < this.at) this.comments.push({ start: this.at, end });
    this.at = end;
  }
}

const HINTS: readonly (readonly [RegExp, string])[] = [
  [/\n/, ' before the end of the line'],
  [/\r/, ', but the line ends in a lone carriage return; save the file with LF or CRLF'],
  [/['`\u2018-\u201f]/, '; text goes in straight double quotes'],
  [
    /[\u00a0\u2000-\u200d\u202f\u3000\ufeff]/,
    ', but found an invisible character; type this line again',
  ],
  [/;/, '; a line break ends an argument, not a semicolon'],
];
