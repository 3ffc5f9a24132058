import { readExpression } from './expressions';
import { Scanner } from './scanner';
import type { SourceFile } from './source-file';
import { readQuoted } from './templates';
import type { Attribute, BlockSyntax, Body, FileSyntax } from './tree';

/** Parses Terraform's native syntax. */
export function parseHcl(source: SourceFile): FileSyntax {
  const scanner = new Scanner(source);
  const body = readBody(scanner);
  return { source, language: 'hcl', body, comments: scanner.comments };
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
    if (/^(<{7}|={7}|>{7})/.test(scanner.text.slice(start, start + 7)))
      throw scanner.error('This is the marker of a merge conflict. Resolve it');
    const name = scanner.expectName('of an argument or a block');
    if (scanner.take('=')) {
      if (attributes.has(name)) throw scanner.error(`The argument ${name} is set twice`, start);
      const value = readExpression(scanner);
      attributes.set(name, { name, value, start, end: value.end });
    } else blocks.push(readBlock(scanner, name, start));

    const after = scanner.peek();
    if (isOneLine && after !== '}') throw scanner.unexpected('} to close a block on one line');
    if (!isOneLine && after !== '\n' && after !== '') throw scanner.unexpected('a line break');
  }
  scanner.at += closer.length;
  return { attributes, blocks, start: opener ?? 0, end: scanner.at };
}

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
  const body = scanner.within(false, () => readBody(scanner, scanner.at - 1));
  return { type, labels, body, start, end: body.end };
}
