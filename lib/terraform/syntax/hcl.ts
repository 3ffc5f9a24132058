import { snug } from '../collections';
import type { InputError } from '../input-error';
import { parseExpression, readExpression } from './expressions';
import { Scanner } from './scanner';
import type { SourceFile } from './source-file';
import { readQuoted } from './templates';
import { type Attribute, type BlockSyntax, type Body, byName, type FileSyntax } from './tree';

const REFERENCE = /^[A-Za-z_][\w-]*(\.[\p{ID_Continue}-]+|\[(\d+|"[^"\\$%\n]*")\]){1,8}$/u;

/** Parses Terraform's native syntax. */
export function parseHcl(source: SourceFile): FileSyntax {
  const scanner = new Scanner(source);
  // Terraform takes these for no line breaks, so a comment at the top would hide the whole file.
  const text = source.text.trimEnd();
  const loneReturn = text.includes('\n') ? -1 : text.indexOf('\r');
  if (loneReturn >= 0)
    throw scanner.error(
      'The lines end in lone carriage returns. Save the file with LF or CRLF',
      loneReturn,
    );
  return { source, language: 'hcl', body: readBody(scanner), comments: scanner.comments };
}

/** The engines still take a quoted reference in `depends_on`, and `cdktf synth --hcl` writes one. */
function unquoted(block: BlockSyntax): BlockSyntax {
  if (block.type === 'locals') return block;
  const attribute = block.body.attributes.get('depends_on');
  if (attribute?.value.kind !== 'tuple') return block;
  if (attribute.value.items.every(({ kind }) => kind !== 'literal')) return block;
  const items = attribute.value.items.map((item) => {
    const text = item.kind === 'literal' ? String(item.value) : '';
    const { start, end } = item;
    return REFERENCE.test(text) ? { ...parseExpression(text), start, end } : item;
  });
  const value = { ...attribute.value, items };
  const attributes = byName([...block.body.attributes.values(), { ...attribute, value }]);
  return { ...block, body: { ...block.body, attributes } };
}

/** @param opener where the brace stands, unless this is the file itself */
function readBody(scanner: Scanner, opener?: number): Body {
  const attributes = new Map<string, Attribute>();
  const blocks: BlockSyntax[] = [];
  const closer = opener === undefined ? '' : '}';
  const isOneLine = opener !== undefined && scanner.peek() !== '\n';

  for (let next = scanner.peek(true); next !== closer; next = scanner.peek(true)) {
    const start = scanner.at;
    if (next === '') throw scanner.error('This block is not closed with }', opener);
    if ('<=>'.includes(next) && scanner.text.startsWith(next.repeat(7), start))
      throw scanner.error('This is the marker of a merge conflict. Resolve it');
    if (next === '"')
      throw scanner.error(
        'The name of an argument or a block takes no quotes since Terraform 0.12',
      );
    const name = scanner.expectName('of an argument or a block');
    if (scanner.take('=')) {
      if (attributes.has(name)) throw scanner.error(`The argument ${name} is set twice`, start);
      const value = readExpression(scanner);
      attributes.set(name, { name, value, start, end: value.end });
    } else {
      const block = readBlock(scanner, name, start);
      blocks.push(opener === undefined ? unquoted(block) : block);
    }

    const after = scanner.peek();
    if (isOneLine ? after !== '}' : after !== '\n' && after !== '')
      throw whyNoEnd(scanner, isOneLine);
  }
  scanner.at += closer.length;
  return { attributes, blocks: snug(blocks), start: opener ?? 0, end: scanner.at };
}

/** The error for whatever follows an argument or a block on its line. */
function whyNoEnd(scanner: Scanner, isOneLine: boolean): InputError {
  const { text, at } = scanner;
  if (text[at] === ',')
    return scanner.error(
      'Since Terraform 0.12, each argument stands on a line of its own, with no comma',
    );
  if (/^"[\w"$]/.test(text.slice(at - 1, at + 1)))
    return scanner.error('The string ends before this. Write \\" for a quote inside it');
  return scanner.unexpected(isOneLine ? '} to close a block on one line' : 'a line break');
}

const readInnerBody = (scanner: Scanner) => readBody(scanner, scanner.at - 1);

function readBlock(scanner: Scanner, type: string, start: number): BlockSyntax {
  const labels: string[] = [];
  while (!scanner.take('{')) {
    const quoted = scanner.peek() === '"' ? readQuoted(scanner) : undefined;
    if (quoted && quoted.kind !== 'literal')
      throw scanner.error('A label cannot hold an interpolation', quoted.start);
    const label = quoted ? String(quoted.value) : scanner.takeName();
    if (label === undefined)
      throw scanner.unexpected(labels.length > 0 ? '{ after the labels' : '= or { after the name');
    labels.push(label);
  }
  const body = scanner.within(false, readInnerBody);
  return { type, labels: snug(labels), body, start, end: body.end };
}
