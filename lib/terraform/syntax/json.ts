// Terraform's JSON syntax, read into the tree of the native one.
import { parseTree } from 'jsonc-parser';
import { InputError } from '../input-error';
import { type Json, property } from '../json';
import type { Primitive } from '../values';
import { parseExpression } from './expressions';
import { type JsonForm, type Member, membersAt, NODES, objectsAt, VALUES } from './json-forms';
import { SourceFile } from './source-file';
import { isTemplate, parseTemplate } from './templates';
import type { Attribute, BlockSyntax, Body, Expression, FileSyntax, ObjectItem } from './tree';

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
const NESTED: Readonly<Record<string, Readonly<Record<string, number>>>> = {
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

/** By kind of block, the arguments whose strings are expressions with no `${`, or else plain text. */
const ORDERED = { depends_on: 'expression', provider: 'expression' } as const;
const STRINGS: Readonly<Record<string, Readonly<Record<string, StringKind>>>> = {
  resource: ORDERED,
  data: ORDERED,
  ephemeral: ORDERED,
  module: { depends_on: 'expression', providers: 'expression', source: 'text', version: 'text' },
  output: { depends_on: 'expression', description: 'text' },
  variable: { type: 'expression', default: 'text', description: 'text' },
  import: { to: 'expression' },
  dynamic: { iterator: 'expression' },
  lifecycle: { replace_triggered_by: 'expression' },
};

type StringKind = 'template' | 'expression' | 'text';

/** The text must be valid JSON. */
export function parseJsonSyntax(source: SourceFile): FileSyntax {
  const root = parseTree(source.text) ?? { type: 'object', offset: 0, length: 0 };
  return new JsonReader(source, NODES, true).file(root);
}

/** A document that has no file. A string that is no valid template is left for Terraform to refuse. */
export function syntaxOfDocument(name: string, document: Json): FileSyntax {
  return new JsonReader(new SourceFile(name, ''), VALUES, false).file(document);
}

class JsonReader<N> {
  constructor(
    private readonly source: SourceFile,
    private readonly form: JsonForm<N>,
    private readonly isStrict: boolean,
  ) {}

  file(root: N): FileSyntax {
    const { form } = this;
    const blocks: BlockSyntax[] = [];
    for (const member of membersAt(form, root)) {
      const labels = TOP_LEVEL.get(member.key);
      if (labels !== undefined) this.addBlocks(blocks, member.key, member, labels);
      // A misspelt `resource` would otherwise pass as clean.
      else if (this.isStrict && /^(re\w*rce|resource\w|Resource|modules|local)$/.test(member.key))
        throw this.invalid(member.offset, `Terraform has no block type "${member.key}".`);
    }
    const body = {
      attributes: new Map(),
      blocks,
      start: form.startOf(root),
      end: form.endOf(root),
    };
    return { source: this.source, language: 'json', body, comments: [] };
  }

  private addBlocks(
    blocks: BlockSyntax[],
    type: string,
    { offset, value }: Member<N>,
    labelCount: number,
    labels: readonly string[] = [],
  ): void {
    const { form } = this;
    if (this.isStrict && !this.holdsOnlyObjects(value)) {
      const name = [type, ...labels].join('.');
      throw this.invalid(offset, `${name} must be an object or a list of objects.`);
    }
    if (labels.length < labelCount) {
      for (const inner of membersAt(form, value))
        if (inner.key !== COMMENT)
          this.addBlocks(blocks, type, inner, labelCount, labels.concat(inner.key));
      return;
    }
    for (const object of objectsAt(form, value)) {
      const body = this.body(type, object);
      blocks.push({ type, labels, body, start: offset, end: body.end });
    }
  }

  private body(type: string, object: N): Body {
    const { form } = this;
    const attributes = new Map<string, Attribute>();
    const blocks: BlockSyntax[] = [];
    const nested = property(NESTED, type) ?? { dynamic: 1 };
    const strings = property(STRINGS, type) ?? {};
    let remarks: unknown;
    for (const member of membersAt(form, object)) {
      const { key: name, value: node, offset } = member;
      if (name === COMMENT) {
        remarks = form.valueOf(node);
        continue;
      }
      const labelCount = property(nested, name);
      const isBlock = labelCount !== undefined || ('dynamic' in nested && this.holdsDynamic(node));
      if (isBlock && objectsAt(form, node).length > 0) {
        this.addBlocks(blocks, name, member, labelCount ?? 0);
        continue;
      }
      const own = this.expression(node, property(strings, name) ?? 'template');
      const { start, end } = own;
      const earlier = attributes.get(name)?.value;
      const value: Expression = earlier
        ? { kind: 'tuple', items: [earlier, own], start, end }
        : own;
      attributes.set(name, { name, value, start: offset, end });
    }
    return { attributes, blocks, remarks, start: form.startOf(object), end: form.endOf(object) };
  }

  private expression(node: N, strings: StringKind): Expression {
    const { form } = this;
    const start = form.startOf(node);
    const end = form.endOf(node);
    const list = form.itemsOf(node);
    if (list)
      return {
        kind: 'tuple',
        items: list.map((item) => this.expression(item, strings)),
        start,
        end,
      };
    const members = form.membersOf(node);
    if (!members) return this.primitive(form.valueOf(node) as Primitive, strings, start, end);
    const items = members
      .filter(({ key }) => key !== COMMENT)
      .map(({ key, offset, keyEnd, value }): ObjectItem => ({
        key: this.primitive(key, strings, offset, keyEnd),
        value: this.expression(value, strings),
      }));
    return { kind: 'object', items, start, end };
  }

  private primitive(value: Primitive, strings: StringKind, start: number, end: number): Expression {
    const parsed =
      typeof value === 'string' && strings !== 'text' && this.parsed(value, strings, start);
    return parsed ? Object.assign(parsed, { start, end }) : { kind: 'literal', value, start, end };
  }

  private parsed(text: string, strings: StringKind, offset: number): Expression | undefined {
    try {
      if (isTemplate(text)) return parseTemplate(text);
      return strings === 'expression' ? parseExpression(text) : undefined;
    } catch (error) {
      if (!(error instanceof InputError)) throw error;
      if (!this.isStrict) return undefined;
      throw this.invalid(offset, `In this string: ${error.message.replace(/^\S+ /, '')}`);
    }
  }

  private holdsOnlyObjects(node: N): boolean {
    const { form } = this;
    return (form.itemsOf(node) ?? [node]).every(
      (item) => form.isObject(item) || form.valueOf(item) === null,
    );
  }

  private holdsDynamic(node: N): boolean {
    const { form } = this;
    if (!form.isObject(node) && !form.itemsOf(node)) return false;
    return membersAt(form, node).some(({ key, value }) =>
      key === 'dynamic' ? objectsAt(form, value).length > 0 : this.holdsDynamic(value),
    );
  }

  private invalid(offset: number, problem: string): InputError {
    return new InputError(
      `${this.source.at(offset)}: ${problem} Correct it; \`terraform validate\` says more.`,
    );
  }
}
