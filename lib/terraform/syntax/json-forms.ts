// JSON comes in two forms: the nodes of a file, which have places, and a program's plain values.
import { getNodeValue, type Node } from 'jsonc-parser';
import { isList, isObject, type Json } from '../json';

export interface Member<N> {
  readonly key: string;
  /** Where its key starts and ends. */
  readonly offset: number;
  readonly keyEnd: number;
  readonly value: N;
}

export interface JsonForm<N> {
  /** Returns nothing unless it is a list. */
  itemsOf(node: N): readonly N[] | undefined;
  /** Returns nothing unless it is an object. A repeated key comes each time: Terraform reads each as a block. */
  membersOf(node: N): readonly Member<N>[] | undefined;
  isObject(node: N): boolean;
  valueOf(node: N): unknown;
  startOf(node: N): number;
  endOf(node: N): number;
}

export const NODES: JsonForm<Node> = {
  itemsOf: ({ type, children = [] }) => (type === 'array' ? children : undefined),
  membersOf({ type, children: properties = [] }) {
    if (type !== 'object') return undefined;
    const members: Member<Node>[] = [];
    for (const { offset, children } of properties) {
      const [key, value] = [children?.[0], children?.[1]];
      if (key && value)
        members.push({ key: String(key.value), offset, keyEnd: offset + key.length, value });
    }
    return members;
  },
  isObject: ({ type }) => type === 'object',
  valueOf: getNodeValue,
  startOf: ({ offset }) => offset,
  endOf: ({ offset, length }) => offset + length,
};

export const VALUES: JsonForm<Json> = {
  itemsOf: (json) => (isList(json) ? json : undefined),
  membersOf(json) {
    if (!isObject(json)) return undefined;
    const members: Member<Json>[] = [];
    for (const key of Object.keys(json)) {
      const value = json[key];
      if (value !== undefined) members.push({ key, offset: 0, keyEnd: 0, value });
    }
    return members;
  },
  isObject,
  valueOf: (json) => json,
  startOf: () => 0,
  endOf: () => 0,
};

/** Terraform accepts a list of objects wherever it accepts one. */
export function objectsAt<N>(form: JsonForm<N>, node: N): N[] {
  if (form.isObject(node)) return [node];
  return form.itemsOf(node)?.flatMap((item) => objectsAt(form, item)) ?? [];
}

/** The members of all those objects. */
export function membersAt<N>(form: JsonForm<N>, node: N): readonly Member<N>[] {
  return form.membersOf(node) ?? form.itemsOf(node)?.flatMap((item) => membersAt(form, item)) ?? [];
}
