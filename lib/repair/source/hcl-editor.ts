import type { BlockSyntax, FileSyntax, Span } from '../../terraform/syntax/tree';
import { byBlock, type Edit, type NewAnchor, type NewList, type NewVariable, ofKind } from './edit';
import { Lines } from './hcl-lines';
import { extendList, type List, shortenList } from './hcl-lists';
import { deletion, insertion, type Splice, spliced } from './splices';

const INDENT = '  ';
const LONGEST_LINE = 120;

/** Lines that belong together. Set off by a blank line, they leave the alignment of others alone. */
type Paragraph = readonly string[];

/** Edits native syntax, so that what `terraform fmt` accepted before, it accepts afterwards. */
export function editHcl(file: FileSyntax, edits: readonly Edit[]): string {
  const { text } = file.source;
  const lines = new Lines(file);
  const splices = byBlock(edits).flatMap(([block, own]) => editBlock(lines, block, own));
  const edited = spliced(text, splices);

  const newline = lines.breakAt(text.length);
  const blocks = [
    ...ofKind(edits, 'variable').map(variableLines),
    ...ofKind(edits, 'list').map(listLines),
    ...ofKind(edits, 'anchor').map(anchorLines),
  ].flatMap((block) => ['', ...block]);
  if (blocks.length === 0) return edited;
  const ended = edited.endsWith('\n') ? edited : edited + newline;
  return ended + blocks.slice(/\n\r?\n$/.test(ended) ? 1 : 0).join(newline) + newline;
}

function editBlock(lines: Lines, block: BlockSyntax, edits: readonly Edit[]): Splice[] {
  if (ofKind(edits, 'stale-anchor').length > 0) return [removal(lines, block) ?? deletion(block)];
  const stale = ofKind(edits, 'stale-edge').map(({ entry }) => entry);
  if (stale.length > 0) return removeEdges(lines, block, stale);

  const splices: Splice[] = [];
  const paragraphs: Paragraph[] = [];
  const replace = ({ start, end }: Span, text: string) => {
    splices.push(
      { start, end, text },
      ...lines.realignComments(start, text.length - (end - start)),
    );
  };
  const set = (holder: BlockSyntax, name: string, text: string) => {
    const old = holder.body.attributes.get(name)?.value;
    if (!old) return [`${name} = ${text}`];
    replace(old, text);
    return [];
  };

  for (const { entry, to } of ofKind(edits, 'moved-edge')) replace(entry, to);
  for (const { anchor } of ofKind(edits, 'anchor-update'))
    paragraphs.push(set(block, anchor.argument, membersOf(anchor)));
  for (const { name, to } of ofKind(edits, 'argument')) paragraphs.push([`${name} = [${to}]`]);
  for (const { on } of ofKind(edits, 'lock'))
    paragraphs.push(set(block, 'locks', `[${lines.textOf(on)}]`));

  const timeouts = block.body.blocks.find(({ type }) => type === 'timeouts');
  const durations = ofKind(edits, 'timeout').flatMap(({ operation, duration }) =>
    timeouts ? set(timeouts, operation, `"${duration}"`) : `${operation} = "${duration}"`,
  );
  if (timeouts) splices.push(...append(lines, timeouts, [durations]));
  else if (durations.length > 0) paragraphs.push(enclosed('timeouts {', durations, '}'));

  const edges = ofKind(edits, 'edge').map(({ to }) => to);
  const list = dependsOnOf(block);
  if (!list) paragraphs.push(dependsOnLines(edges));
  else if (edges.length > 0) splices.push(...extendList(lines, list, edges));
  return [...splices, ...append(lines, block, paragraphs)];
}

/** Adds to the end of a block. One that stood on one line is opened up. */
function append(lines: Lines, block: BlockSyntax, all: readonly Paragraph[]): Splice[] {
  const paragraphs = all.filter(({ length }) => length > 0);
  if (paragraphs.length === 0) return [];
  const { body } = block;
  const newline = lines.breakAt(body.start);
  const outer = lines.indentAt(block.start);
  const items = [...body.attributes.values(), ...body.blocks].sort((a, b) => a.start - b.start);
  const [first] = items;
  const isOpen = !first || first.start > lines.at(body.start).end;
  const indent = first && isOpen ? lines.indentAt(first.start) : outer + INDENT;

  const tail = lines.spaceBefore(body.end - 1);
  const isEmpty = tail.start <= lines.at(body.start).end && !first;
  const lead = isEmpty || continuesAlignment(lines, items.at(-1), paragraphs) ? '' : newline;
  const render = (paragraph: Paragraph) => paragraph.map((line) => newline + indent + line);
  const text = lead + paragraphs.map((paragraph) => render(paragraph).join('')).join(newline);

  const closing = lines.textOf(tail).includes('\n')
    ? insertion(lines.at(tail.start).end, text)
    : { ...tail, text: text + newline + outer };
  if (!first || isOpen) return [closing];
  return [{ ...lines.spaceBefore(first.start), text: newline + indent }, closing];
}

/** Whether a timeout can go right below another, with its `=` in the same column. */
function continuesAlignment(lines: Lines, last: Span | undefined, [next]: readonly Paragraph[]) {
  const nameWidth = (text = '') =>
    /^(create|read|update|delete) +=[^\n]*$/.exec(text)?.[0].indexOf('=');
  const width = nameWidth(next?.[0]);
  return last !== undefined && width !== undefined && width === nameWidth(lines.textOf(last));
}

function removeEdges(lines: Lines, block: BlockSyntax, entries: readonly Span[]): Splice[] {
  const list = dependsOnOf(block);
  const attribute = block.body.attributes.get('depends_on');
  if (!list || !attribute) return [];
  const isSpent = list.items.length === entries.length && !/#|\/[/*]/.test(lines.textOf(list));
  const whole = isSpent && removal(lines, attribute);
  return whole ? [whole] : shortenList(lines, list, entries);
}

/** Takes out a paragraph with the blank line above it; nothing for what has closer neighbours. */
function removal(lines: Lines, span: Span): Splice | undefined {
  const own = lines.ownedBy(span);
  const above = own && lines.before(own);
  const below = lines.after(span);
  if (!own || !lines.isBlank(above) || (below && !/^\s*}?\s*$/.test(lines.textOf(below))))
    return undefined;
  return deletion({ start: above.start, end: own.end });
}

function dependsOnOf({ body }: BlockSyntax): List | undefined {
  const list = body.attributes.get('depends_on')?.value;
  return list?.kind === 'tuple' ? list : undefined;
}

function dependsOnLines(edges: readonly string[]): Paragraph {
  const line = `depends_on = [${edges.join(', ')}]`;
  if (edges.length === 0) return [];
  if (edges.length === 1 || line.length < LONGEST_LINE) return [line];
  const entries = edges.map((edge) => `${edge},`);
  return enclosed('depends_on = [', entries, ']');
}

function variableLines({ name, description }: NewVariable): Paragraph {
  const body = [`description = "${description}"`, 'type        = any', 'default     = []'];
  return enclosed(`variable "${name}" {`, body, '}');
}

function listLines({ name, edges }: NewList): Paragraph {
  const list = enclosed(
    `${name} = [`,
    edges.map((edge) => `${edge},`),
    ']',
  );
  return enclosed(
    'locals {',
    ['# Resources name this in their depends_on, to wait for all of these.', ...list],
    '}',
  );
}

function anchorLines({ anchor, edges }: NewAnchor): Paragraph {
  const lifecycle = enclosed('lifecycle {', ['create_before_destroy = true'], '}');
  const body = [
    '# Keeps removals apart from additions. Run `safe-order fix --anchors` when the members change.',
    `${anchor.argument} = ${membersOf(anchor)}`,
    ...(anchor.createBeforeDestroy ? ['', ...lifecycle] : []),
    ...(edges.length > 0 ? ['', ...dependsOnLines(edges)] : []),
  ];
  return enclosed(`resource "${anchor.type}" "${anchor.name}" {`, body, '}');
}

function membersOf({ value }: NewAnchor['anchor']): string {
  return `{ members = "${value.members}" }`;
}

function enclosed(opener: string, inner: Paragraph, closer: string): Paragraph {
  return [opener, ...inner.map((line) => line && INDENT + line), closer];
}
