// Terraform's JSON syntax, read into the tree of the native one.
import { getNodeValue, type Node, parseTree } from 'jsonc-parser';
import { InputError } from '../input-error';
import { isList, isObject, type Json, objectsIn } from '../json';
import { parseExpression } from './expressions';
import { SourceFile } from './source-file';
import { isTemplate, parseTemplate } from './templates';
import type { Attribute, BlockSyntax, Body, Expression, FileSyntax, Span } from './tree';

const COMMENT = '//';

/** How many labels each kind of block has. */
export const TOP_LEVEL: ReadonlyMap<string, number> = new Map(
  Object.entries({
    ...{ resource: 2, data: 2, ephemeral: 2, action: 2 },
    ...{ module: 1, variable: 1, output: 1, provider: 1, check: 1 },
    ...{ terraform: 0, locals: 0, moved: 0, import: 0, removed: 0, language: 0 },
  }),
);

/** The blocks that the language defines within each kind of block. */
const CONDITIONS = { precondition: 0, postcondition: 0 };
const RESOURCE = { lifecycle: 0, provisioner: 1, connection: 0, dynamic: 1 };
const NESTED: Readonly<Record<string, Readonly<Record<string, number>> | undefined>> = {
  resource: RESOURCE,
  data: RESOURCE,
  ephemeral: RESOURCE,
  lifecycle: CONDITIONS,
  output: CONDITIONS,
  dynamic: { content: 0 },
  check: { data: 2, assert: 0 },
  terraform: { required_providers: 0, backend: 1, cloud: 0 },
  locals: {},
  module: { lifecycle: 0 },
  variable: { validation: 0 },
};

/** Arguments whose strings are expressions with no `${`, and those whose strings are plain text. */
const BARE =
  /^((resource|data|ephemeral) (depends_on|provider)|(module|output) depends_on|module providers|variable type|import to|dynamic iterator|lifecycle replace_triggered_by)$/;
const LITERAL = /^(variable (default|description)|output description|module (source|version))$/;

/** The text must be valid JSON. */
export function parseJsonSyntax(source: SourceFile): FileSyntax {
  return new JsonReader(source, true).file(parseTree(source.text) ?? nodeOf({}));
}

/** A document that has no file. A string that is no valid template is left for Terraform to refuse. */
export function syntaxOfDocument(name: string, document: Json): FileSyntax {
  const reader = new JsonReader(new SourceFile(name, ''), false);
  // Piece by piece, so that the nodes of a large stack are never all in memory.
  const blocks = objectsIn(document).flatMap((piece) => reader.file(nodeOf(piece)).body.blocks);
  const empty = reader.file(nodeOf({}));
  return { ...empty, body: { ...empty.body, blocks } };
}

/** Terraform accepts a list of objects wherever it accepts one. */
export function objectNodesIn(node: Node): Node[] {
  if (node.type === 'array') return (node.children ?? []).flatMap(objectNodesIn);
  return node.type === 'object' ? [node] : [];
}

interface Member {
  readonly key: string;
  readonly offset: number;
  readonly value: Node;
}

/** Unlike `JSON.parse`, keeps every value of a repeated key: Terraform reads each as a block. */
export function membersOf(node: Node): Member[] {
  const members: Member[] = [];
  for (const object of objectNodesIn(node)) {
    for (const { offset, children } of object.children ?? []) {
      const [key, value] = [children?.[0], children?.[1]];
      if (key && value) members.push({ key: String(key.value), offset, value });
    }
  }
  return members;
}

class JsonReader {
  constructor(
    private readonly source: SourceFile,
    private readonly isStrict: boolean,
  ) {}

  file(root: Node): FileSyntax {
    const blocks = membersOf(root).flatMap((member) => {
      const labels = TOP_LEVEL.get(member.key);
      if (labels !== undefined) return this.blocks(member.key, member, labels);
      // A misspelt `resource` would otherwise pass as clean.
      if (!this.isStrict || !/^(re\w*rce|resource\w|Resource|modules|local)$/.test(member.key))
        return [];
      throw this.invalid(member.offset, `Terraform has no block type "${member.key}".`);
    });
    const body = { attributes: new Map(), blocks, ...spanOf(root) };
    return { source: this.source, language: 'json', body, comments: [] };
  }

  private blocks(
    type: string,
    member: Member,
    labelCount: number,
    labels: string[] = [],
  ): BlockSyntax[] {
    const { offset, value } = member;
    const items = value.type === 'array' ? (value.children ?? []) : [value];
    if (this.isStrict && items.some((item) => item.type !== 'object' && item.type !== 'null')) {
      const name = [type, ...labels].join('.');
      throw this.invalid(offset, `${name} must be an object or a list of objects.`);
    }
    if (labels.length < labelCount) {
      return membersOf(value).flatMap((inner) =>
        inner.key === COMMENT ? [] : this.blocks(type, inner, labelCount, [...labels, inner.key]),
      );
    }
    return objectNodesIn(value).map((object) => {
      const body = this.body(type, object);
      return { type, labels, body, start: offset, end: body.end };
    });
  }

  private body(type: string, object: Node): Body {
    const attributes = new Map<string, Attribute>();
    const blocks: BlockSyntax[] = [];
    const nested = (Object.hasOwn(NESTED, type) ? NESTED[type] : undefined) ?? { dynamic: 1 };
    let remarks: unknown;
    for (const member of membersOf(object)) {
      const { key: name, value: node, offset } = member;
      const isBlock = Object.hasOwn(nested, name) || ('dynamic' in nested && holdsDynamic(node));
      if (name === COMMENT) remarks = getNodeValue(node);
      else if (isBlock && objectNodesIn(node).length > 0)
        blocks.push(
          ...this.blocks(name, member, Object.hasOwn(nested, name) ? (nested[name] ?? 0) : 0),
        );
      else {
        const own = this.expression(node, `${type} ${name}`);
        const earlier = attributes.get(name)?.value;
        const value: Expression = earlier
          ? { kind: 'tuple', items: [earlier, own], ...spanOf(node) }
          : own;
        attributes.set(name, { name, value, start: offset, end: own.end });
      }
    }
    const { start, end } = spanOf(object);
    return { attributes, blocks, remarks, start, end };
  }

  private expression(node: Node, argument: string): Expression {
    const { start, end } = spanOf(node);
    if (node.type === 'array') {
      const items = (node.children ?? []).map((item) => this.expression(item, argument));
      return { kind: 'tuple', items, start, end };
    }
    if (node.type === 'object') {
      const items = (node.children ?? []).flatMap(({ children: [key, value] = [] }) =>
        key && value && key.value !== COMMENT
          ? [{ key: this.expression(key, argument), value: this.expression(value, argument) }]
          : [],
      );
      return { kind: 'object', items, start, end };
    }
    const value = node.value as string | number | boolean | null;
    const parsed =
      typeof value === 'string' ? this.string(value, argument, node.offset) : undefined;
    return parsed ? Object.assign(parsed, { start, end }) : { kind: 'literal', value, start, end };
  }

  private string(text: string, argument: string, offset: number): Expression | undefined {
    const parse = isTemplate(text) ? parseTemplate : BARE.test(argument) && parseExpression;
    if (!parse || LITERAL.test(argument)) return undefined;
    try {
      return parse(text);
    } catch (error) {
      if (!(error instanceof InputError)) throw error;
      if (!this.isStrict) return undefined;
      throw this.invalid(offset, `In this string: ${error.message.replace(/^\S+ /, '')}`);
    }
  }

  private invalid(offset: number, problem: string): InputError {
    return new InputError(
      `${this.source.at(offset)}: ${problem} Correct it; \`terraform validate\` says more.`,
    );
  }
}

function holdsDynamic(node: Node): boolean {
  if (!node.children) return false;
  return membersOf(node).some(({ key, value }) =>
    key === 'dynamic' ? objectNodesIn(value).length > 0 : holdsDynamic(value),
  );
}

function spanOf({ offset, length }: Node): Span {
  return { start: offset, end: offset + length };
}

function nodeOf(value: Json | undefined): Node {
  if (isList(value)) return { type: 'array', offset: 0, length: 0, children: value.map(nodeOf) };
  if (!isObject(value))
    return { type: value === null ? 'null' : 'string', offset: 0, length: 0, value: value ?? null };
  const children: Node[] = [];
  for (const key in value) {
    if (value[key] !== undefined)
      children.push({
        type: 'property',
        offset: 0,
        length: 0,
        children: [nodeOf(key), nodeOf(value[key])],
      });
  }
  return { type: 'object', offset: 0, length: 0, children };
}
