import { getNodeValue, type Node, parseTree } from 'jsonc-parser';
import { anchorBody } from '../edits';
import { groupBy } from '../../terraform/collections';
import type { JsonObject } from '../../terraform/json';
import { forEachMemberAt, NODES, objectsAt } from '../../terraform/syntax/json-forms';
import type { FileSyntax } from '../../terraform/syntax/tree';
import { byBlock, type Edit, ofKind } from './edit';
import { JsonText } from './json-text';

const NULL_PROVIDER = { source: 'hashicorp/null' };

/** Edits JSON syntax, in any of the forms that Terraform allows. */
export function editJson({ source }: FileSyntax, edits: readonly Edit[]): string {
  const root = parseTree(source.text);
  if (!root) return source.text;
  const text = new JsonText(source.text);
  const bodies = new Map(bodiesIn(root).map((body) => [body.offset, body]));
  for (const [block, own] of byBlock(edits)) {
    const body = bodies.get(block.body.start);
    if (body) editBody(text, body, own);
  }

  const anchors = ofKind(edits, 'anchor');
  const types = [...groupBy(anchors, ({ anchor }) => anchor.type)];
  for (const [type, ofType] of types) {
    const named = ofType.map(({ anchor, edges }): [string, JsonObject] => [
      anchor.name,
      { ...anchorBody(anchor), depends_on: edges.length > 0 ? edges : undefined },
    ]);
    addUnder(text, root, ['resource', type], Object.fromEntries(named));
  }
  const moves = anchors.flatMap(({ anchor: { movedFrom: from, address: to } }) =>
    from ? { from, to } : [],
  );
  if (moves.length > 0) addBlocks(text, root, 'moved', moves);
  const providers = ['terraform', 'required_providers'];
  const needsProvider = anchors.some(({ requiresProvider }) => requiresProvider);
  if (needsProvider && valuesAt(root, ...providers, 'null').length === 0)
    addUnder(text, root, providers, { null: NULL_PROVIDER });
  return text.toString();
}

function editBody(text: JsonText, body: Node, edits: readonly Edit[]): void {
  if (ofKind(edits, 'stale-anchor').length > 0) {
    removeWithEmptied(text, body);
    return;
  }
  const [list] = valuesAt(body, 'depends_on');
  const stale = new Set(ofKind(edits, 'stale-edge').map(({ entry }) => entry.start));
  const moved = new Map(ofKind(edits, 'moved-edge').map(({ entry, to }) => [entry.start, to]));
  for (const item of list?.children ?? []) {
    const to = moved.get(item.offset);
    if (to !== undefined) text.replace(item, to);
    if (stale.has(item.offset)) removeWithEmptied(text, item, body);
  }

  const edges = ofKind(edits, 'edge').map(({ to }) => to);
  if (list?.type === 'array') for (const edge of edges) text.push(list, edge);
  else if (edges.length > 0) text.set(body, 'depends_on', edges);

  const durations = ofKind(edits, 'timeout').map(
    ({ operation, duration }) => [operation, duration] as const,
  );
  const [timeouts] = valuesAt(body, 'timeouts').flatMap(objectNodesIn);
  if (timeouts) for (const [name, duration] of durations) text.set(timeouts, name, duration);
  else if (durations.length > 0) text.set(body, 'timeouts', Object.fromEntries(durations));

  for (const { on } of ofKind(edits, 'lock')) {
    const locked = membersOf(body).find(({ value }) => value.offset === on.start);
    text.set(body, 'locks', [String(locked?.value.value)]);
  }
  for (const { anchor } of ofKind(edits, 'anchor-update'))
    text.set(body, anchor.argument, anchor.value);
}

/** Terraform refuses a resource type that has no resource, so what is left empty goes too. */
function removeWithEmptied(text: JsonText, node: Node, keep?: Node): void {
  const child = node.parent?.type === 'property' ? node.parent : node;
  const container = child.parent;
  if (container && text.remove(container, child) && container !== keep)
    removeWithEmptied(text, container, keep);
}

/** Adds blocks that have no labels. Terraform allows a property to occur twice, but other readers of JSON do not. */
function addBlocks(text: JsonText, root: Node, type: string, bodies: readonly JsonObject[]): void {
  const [present] = valuesAt(root, type);
  if (present?.type === 'array') for (const body of bodies) text.push(present, body);
  else if (present?.type === 'object')
    text.replace(present, [getNodeValue(present) as JsonObject, ...bodies]);
  else if (present) text.replace(present, bodies);
  else addUnder(text, root, [], { [type]: bodies });
}

/** Adds new properties to the object at a path, and whatever part of the path is missing. */
function addUnder(text: JsonText, root: Node, path: string[], properties: JsonObject): void {
  const values = valuesAt(root, ...path);
  const object = values.flatMap(objectNodesIn).at(-1);
  const key = path.at(-1);
  if (object) {
    for (const [name, value] of Object.entries(properties)) text.add(object, name, value ?? null);
  } else if (key !== undefined) {
    // A `null` or an empty list gives way to the object.
    const holder = values[0]?.parent?.parent;
    if (holder) text.set(holder, key, properties);
    else addUnder(text, root, path.slice(0, -1), { [key]: properties });
  }
}

function valuesAt(root: Node, ...path: string[]): Node[] {
  return path.reduce(
    (nodes, name) =>
      nodes.flatMap(membersOf).flatMap(({ key, value }) => (key === name ? value : [])),
    [root],
  );
}

/** The objects that are deep enough for the body of a block, and no deeper. */
function bodiesIn(node: Node, depth = 3): Node[] {
  const inner = depth > 0 ? membersOf(node).flatMap(({ value }) => bodiesIn(value, depth - 1)) : [];
  return [...objectNodesIn(node), ...inner];
}

const objectNodesIn = (node: Node) => objectsAt(NODES, node);

function membersOf(node: Node): { key: string; value: Node }[] {
  const members: { key: string; value: Node }[] = [];
  forEachMemberAt(NODES, node, (key, value) => members.push({ key, value }));
  return members;
}
