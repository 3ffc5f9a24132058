import { readExpression, readIteration } from './expressions';
import { Scanner } from './scanner';
import { SourceFile } from './source-file';
import type { Expression, Span } from './tree';

/** A template is first read as a row of pieces, so that blank space can be trimmed across them. */
type Piece = Span & (Text | (Marker & { stripsBefore: boolean; stripsAfter: boolean }));
interface Text {
  readonly is: 'text';
  text: string;
}
type Marker =
  | { readonly is: 'value' | 'if'; readonly expression: Expression }
  | { readonly is: 'for'; readonly iteration: ReturnType<typeof readIteration> }
  | { readonly is: 'else' | 'endif' | 'endfor' };

const QUOTED_TEXT = /[^"\\$%\n]+|\$\$\{|%%\{|[$%](?!\{)/y;
const RAW_TEXT = /[^$%\n]+\n?|\n|\$\$\{|%%\{|[$%](?!\{)/y;
const ESCAPE = /\\(?:([nrt"\\])|u([\da-fA-F]{4})|U(00(?:0[\da-fA-F]|10)[\da-fA-F]{4}))/y;
const ESCAPED: Readonly<Record<string, string>> = { n: '\n', r: '\r', t: '\t' };
const HEREDOC = /<<(-?)([\p{ID_Start}_][\p{ID_Continue}-]*)\r?\n/uy;
const LONE_WORD = /[ \t]*([\p{ID_Continue}-]+)[ \t]*(?=\r?\n|$)/uy;

export function isTemplate(text: string): boolean {
  return text.includes('${') || text.includes('%{');
}

/** Parses the inside of a JSON string, or a template file. Its name stands in errors. */
export function parseTemplate(text: string, name = 'template'): Expression {
  const scanner = new Scanner(new SourceFile(name, text));
  const pieces: Piece[] = [];
  while (scanner.at < text.length) readPiece(scanner, RAW_TEXT, pieces);
  return assemble(scanner, pieces, { start: 0, end: text.length }, text);
}

export function readQuoted(scanner: Scanner): Expression {
  const { text } = scanner;
  const start = scanner.at++;
  const pieces: Piece[] = [];
  while (text[scanner.at] !== '"') {
    const at = scanner.at;
    if (at >= text.length || text[at] === '\n')
      throw scanner.error('This string is not closed on its line', start);
    if (text[at] !== '\\') {
      readPiece(scanner, QUOTED_TEXT, pieces);
      continue;
    }
    const [, letter, short, long] = scanner.match(ESCAPE) ?? [];
    const code = short ?? long;
    if (letter) addText(pieces, ESCAPED[letter] ?? letter, at, scanner.at);
    else if (code) addText(pieces, String.fromCodePoint(parseInt(code, 16)), at, scanner.at);
    else throw scanner.error('A backslash in a string must be doubled');
  }
  const end = ++scanner.at;
  return assemble(scanner, pieces, { start, end }, text.slice(start + 1, end - 1));
}

export function readHeredoc(scanner: Scanner): Expression {
  const { text } = scanner;
  const start = scanner.at;
  const [, isIndented, closer] = scanner.match(HEREDOC) ?? [];
  if (closer === undefined)
    throw scanner.error('A heredoc starts with <<WORD and a line break, with no space between');
  const first = scanner.at;
  const pieces: Piece[] = [];
  for (;;) {
    const at = scanner.at;
    if (at >= text.length) throw scanner.error('This heredoc is never closed', start);
    if (text[at - 1] === '\n' && scanner.match(LONE_WORD)?.[1] === closer) {
      const span = { start, end: scanner.at };
      return assemble(scanner, pieces, span, text.slice(first, at), isIndented === '-');
    }
    scanner.at = at;
    readPiece(scanner, RAW_TEXT, pieces);
  }
}

/** Text runs to the end of its line at most, which is how far a `~` trims. */
function addText(pieces: Piece[], text: string, start: number, end: number): void {
  const last = pieces.at(-1);
  const endsLine =
    last?.is === 'text' && last.text.endsWith('\n') && last.text.length === last.end - last.start;
  if (last?.is !== 'text' || endsLine) pieces.push({ is: 'text', text, start, end });
  else pieces[pieces.length - 1] = { ...last, text: last.text + text, end };
}

function readPiece(scanner: Scanner, plain: RegExp, pieces: Piece[]): void {
  const start = scanner.at;
  const text = scanner.match(plain)?.[0];
  if (text !== undefined) {
    addText(pieces, text === '$${' || text === '%%{' ? text.slice(1) : text, start, scanner.at);
    return;
  }
  scanner.at += 2;
  scanner.within(true, () => {
    const stripsBefore = scanner.text[scanner.at] === '~' && scanner.take('~');
    const marker: Marker =
      scanner.text[start] === '$'
        ? { is: 'value', expression: readExpression(scanner) }
        : readDirective(scanner);
    const stripsAfter = scanner.take('~}');
    if (!stripsAfter) scanner.expect('}', 'to close the interpolation');
    pieces.push({ ...marker, stripsBefore, stripsAfter, start, end: scanner.at });
  });
}

function readDirective(scanner: Scanner): Marker {
  const is = scanner.takeName();
  if (is === 'if') return { is, expression: readExpression(scanner) };
  if (is === 'for') return { is, iteration: readIteration(scanner) };
  if (is === 'else' || is === 'endif' || is === 'endfor') return { is };
  throw scanner.error(
    'After %{ stands if, else, endif, for or endfor. Write %%{ for the text itself',
  );
}

function assemble(
  scanner: Scanner,
  pieces: Piece[],
  span: Span,
  text: string,
  isIndented = false,
): Expression {
  for (const [index, piece] of pieces.entries()) {
    if (piece.is === 'text') continue;
    const [before, after] = [pieces[index - 1], pieces[index + 1]];
    if (piece.stripsBefore && before?.is === 'text') before.text = before.text.trimEnd();
    if (piece.stripsAfter && after?.is === 'text') after.text = after.text.trimStart();
  }
  if (isIndented) removeIndentation(pieces);
  if (pieces.every((piece) => piece.is === 'text'))
    return { kind: 'literal', value: pieces.map((piece) => piece.text).join(''), ...span };

  const parts = readParts(scanner, pieces.reverse());
  const stray = pieces.pop();
  if (stray) throw scanner.error(`This ${stray.is} has no beginning`, stray.start);
  return { kind: 'template', parts, text, ...span };
}

function removeIndentation(pieces: readonly Piece[]): void {
  const lineStarts = pieces.filter((piece, index) => {
    const before = pieces[index - 1];
    const isBlank = piece.is === 'text' && /^\s*\n$/.test(piece.text);
    return !isBlank && (!before || (before.is === 'text' && before.text.endsWith('\n')));
  });
  const least = lineStarts.reduce(
    (width, piece) => Math.min(width, piece.is === 'text' ? piece.text.search(/\S|$/) : 0),
    Infinity,
  );
  for (const piece of lineStarts) if (piece.is === 'text') piece.text = piece.text.slice(least);
}

/** Takes pieces from the end of the list, up to a directive that closes something. */
function readParts(scanner: Scanner, pieces: Piece[]): Expression[] {
  const parts: Expression[] = [];
  for (let piece = pieces.pop(); piece; piece = pieces.pop()) {
    const span = { start: piece.start, end: piece.end };
    // The empty literal keeps a branch with one interpolation a string.
    const empty = { kind: 'literal', value: '', ...span } as const;
    const branch = (): Expression =>
      scanner.within(true, () => ({
        kind: 'template',
        parts: [empty, ...readParts(scanner, pieces)],
        text: '',
        ...span,
      }));
    const close = (closer: string) => {
      if (pieces.pop()?.is !== closer)
        throw scanner.error(`This directive lacks its ${closer}`, span.start);
    };

    if (piece.is === 'text') parts.push({ ...empty, value: piece.text });
    else if (piece.is === 'value') {
      const text = scanner.text.slice(span.start + 2, span.end - 1);
      parts.push({ kind: 'interpolation', inner: piece.expression, text, ...span });
    } else if (piece.is === 'if') {
      const whenTrue = branch();
      const whenFalse = pieces.at(-1)?.is === 'else' && pieces.pop() ? branch() : empty;
      close('endif');
      parts.push({
        kind: 'conditional',
        condition: piece.expression,
        whenTrue,
        whenFalse,
        ...span,
      });
    } else if (piece.is === 'for') {
      const items = { ...piece.iteration, value: branch(), groups: false, ...span };
      close('endfor');
      parts.push({ kind: 'join', items, ...span });
    } else {
      pieces.push(piece);
      break;
    }
  }
  return parts;
}
