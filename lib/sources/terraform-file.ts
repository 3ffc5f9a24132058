import { type Node, parseTree } from 'jsonc-parser';
import { append } from '../terraform/collections';
import { type Json, type JsonObject, objectsIn } from '../terraform/json';
import { InputError } from '../terraform/input-error';
import { MAX_CONFIGURATION_LENGTH, MEBIBYTE } from './limits';
import { WHAT_TO_PASS } from './mistakes';
import type { SourceFile } from '../terraform/syntax/source-file';

/** One `"key": value` of a JSON object. */
export interface Member {
  readonly key: string;
  readonly offset: number;
  readonly value: Node;
}

/** Where a block stands in its file. */
export interface Declaration {
  /** The block type and its labels: `['resource', 'azurerm_subnet', 'nodes']`. */
  readonly labels: readonly string[];
  readonly offset: number;
  readonly body: Node;
}

const COMMENT = '//';

/** The blocks that the planner reads: how their addresses start, and how many labels follow. */
const BLOCK_TYPES = new Map([
  ['resource', { prefix: '', labels: 2 }],
  ['data', { prefix: 'data.', labels: 2 }],
  ['module', { prefix: 'module.', labels: 1 }],
  ['variable', { prefix: 'var.', labels: 1 }],
  ['output', { prefix: 'output.', labels: 1 }],
  ['provider', { prefix: 'provider.', labels: 1 }],
]);

const KNOWN_KEYS = new Set([
  ...BLOCK_TYPES.keys(),
  ...['terraform', 'locals', 'moved', 'import', 'removed', 'check', 'ephemeral', 'action', COMMENT],
]);

/** A `.tf.json` file as a syntax tree, which knows positions and keeps repeated keys. */
export class TerraformFile {
  readonly root: Node;
  readonly declarations = new Map<string, Declaration>();

  /** The text must be valid JSON. */
  constructor(readonly source: SourceFile) {
    if (source.text.length > MAX_CONFIGURATION_LENGTH) {
      throw new InputError(
        `${source.path} is larger than the limit of ${MAX_CONFIGURATION_LENGTH / MEBIBYTE} MiB ` +
          'for a configuration. Split it into several stacks.',
      );
    }
    const root = parseTree(source.text);
    if (!root || !isConfiguration(root)) {
      throw new InputError(
        `${source.path} is JSON, but neither a Terraform configuration nor a plan. ${WHAT_TO_PASS}`,
      );
    }
    this.root = root;
    for (const member of membersOf(root)) {
      const type = BLOCK_TYPES.get(member.key);
      if (type) this.declare(member, [member.key], type);
      // A misspelt `resource` would otherwise pass as clean.
      else if (!KNOWN_KEYS.has(member.key)) {
        throw this.invalid(member.offset, `Terraform has no block type "${member.key}".`);
      }
    }
  }

  /** The file's content, as `readTerraformJson` takes it. */
  documents(): JsonObject[] {
    return objectsIn(valueOf(this.root));
  }

  /** The error for a file that Terraform would refuse too. */
  invalid(offset: number, problem: string): InputError {
    return new InputError(
      `${this.source.at(offset)}: ${problem} Correct it; \`terraform validate\` says more.`,
    );
  }

  private declare(member: Member, labels: string[], type: { prefix: string; labels: number }) {
    const { offset, value } = member;
    const items = value.type === 'array' ? (value.children ?? []) : [value];
    if (items.some((item) => item.type !== 'object' && item.type !== 'null')) {
      throw this.invalid(offset, `${labels.join('.')} must be an object or a list of objects.`);
    }
    if (labels.length <= type.labels) {
      for (const inner of membersOf(value)) {
        if (inner.key !== COMMENT) this.declare(inner, [...labels, inner.key], type);
      }
      return;
    }
    for (const body of objectNodesIn(value)) {
      const alias: unknown = labels[0] === 'provider' && valuesAt(body, 'alias')[0]?.value;
      const names = typeof alias === 'string' ? [...labels, alias] : labels;
      const address = type.prefix + names.slice(1).join('.');
      if (this.declarations.has(address))
        throw this.invalid(offset, `${address} is declared twice.`);
      this.declarations.set(address, { labels, offset, body });
    }
  }
}

function isConfiguration(root: Node): boolean {
  const keys = membersOf(root).map(({ key }) => key);
  return keys.length === 0 ? root.type === 'object' : keys.some((key) => KNOWN_KEYS.has(key));
}

/** Terraform accepts a list of objects wherever it accepts one. */
export function objectNodesIn(node: Node): Node[] {
  if (node.type === 'array') return (node.children ?? []).flatMap(objectNodesIn);
  return node.type === 'object' ? [node] : [];
}

export function membersOf(node: Node): Member[] {
  return objectNodesIn(node)
    .flatMap((object) => object.children ?? [])
    .flatMap(({ offset, children: [key, value] = [] }) =>
      key && value ? [{ key: String(key.value), offset, value }] : [],
    );
}

/** Every value under a path of keys, in whichever form it is written. */
export function valuesAt(node: Node, ...path: string[]): Node[] {
  return path.reduce(
    (nodes, key) =>
      nodes.flatMap(membersOf).flatMap((member) => (member.key === key ? [member.value] : [])),
    [node],
  );
}

/** Unlike `JSON.parse`, keeps every value of a repeated key: Terraform reads each as a block. */
export function valueOf(node: Node): Json {
  if (node.type === 'array') return (node.children ?? []).map(valueOf);
  if (node.type !== 'object') return node.value as Json;

  const entries = new Map<string, Json[]>();
  for (const { children: [key, value] = [] } of node.children ?? []) {
    if (key && value) append(entries, String(key.value), valueOf(value));
  }
  return Object.fromEntries(
    Array.from(entries, ([key, values]) => [key, values.length > 1 ? values : values[0]]),
  );
}
