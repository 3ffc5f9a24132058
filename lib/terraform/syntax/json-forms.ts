// JSON comes in two forms: the nodes of a file, which have places, and a program's plain values.
import { getNodeValue, type Node } from 'jsonc-parser';
import { isList, isObject, type Json, type JsonObject } from '../json';
import type { Span } from './tree';

/** @param start is where its key starts, and `keyEnd` where that ends */
export type MemberVisitor<N> = (key: string, value: N, start: number, keyEnd: number) => void;

export interface JsonForm<N> {
  /** Returns nothing unless it is a list. */
  itemsOf(node: N): readonly N[] | undefined;
  isObject(node: N): boolean;
  /** A repeated key comes each time: Terraform reads each as a block. */
  forEachMember(object: N, visit: MemberVisitor<N>): void;
  valueOf(node: N): unknown;
  spanOf(node: N): Span;
}

export const NODES: JsonForm<Node> = {
  itemsOf: ({ type, children = [] }) => (type === 'array' ? children : undefined),
  isObject: ({ type }) => type === 'object',
  forEachMember({ children: properties = [] }, visit) {
    for (const { offset, children } of properties) {
      const [key, value] = [children?.[0], children?.[1]];
      if (key && value) visit(String(key.value), value, offset, offset + key.length);
    }
  },
  valueOf: getNodeValue,
  spanOf: ({ offset, length }) => ({ start: offset, end: offset + length }),
};

const NOWHERE: Span = { start: 0, end: 0 };

export const VALUES: JsonForm<Json> = {
  itemsOf: (json) => (isList(json) ? json : undefined),
  isObject,
  forEachMember(object, visit) {
    for (const key of Object.keys(object as JsonObject)) {
      const value = (object as JsonObject)[key];
      if (value !== undefined) visit(key, value, 0, 0);
    }
  },
  valueOf: (json) => json,
  spanOf: () => NOWHERE,
};

/** Terraform accepts a list of objects wherever it accepts one. */
export function objectsAt<N>(form: JsonForm<N>, node: N): N[] {
  if (form.isObject(node)) return [node];
  return form.itemsOf(node)?.flatMap((item) => objectsAt(form, item)) ?? [];
}

/** Visits the members of all those objects. */
export function forEachMemberAt<N>(form: JsonForm<N>, node: N, visit: MemberVisitor<N>): void {
  if (form.isObject(node)) form.forEachMember(node, visit);
  else for (const item of form.itemsOf(node) ?? []) forEachMemberAt(form, item, visit);
}
