import type { Node } from 'jsonc-parser';
import { append } from '../../terraform/collections';
import type { Json } from '../../terraform/json';
import { deletion, type Splice, spliced } from './splices';

interface Addition {
  /** Absent for an item of a list. */
  readonly key?: string;
  readonly value: Json;
}

/**
 * Changes a JSON text in the text's own style, and leaves every other character alone. All edits
 * share one parse and one pass; `modify` of jsonc-parser would parse the text again for each.
 */
export class JsonText {
  private readonly additions = new Map<Node, Addition[]>();
  private readonly replacements = new Map<Node, Json>();
  private readonly removals = new Map<Node, Set<Node>>();
  private readonly newline: string;
  private readonly indent: string;
  private readonly space: string;

  constructor(private readonly text: string) {
    this.newline = /\r\n?|\n/.exec(text)?.[0] ?? '\n';
    this.indent = /[\r\n]([ \t]+)["{[]/.exec(text)?.[1] ?? '  ';
    this.space = /":( ?)/.exec(text)?.[1] ?? ' ';
  }

  /** Gives an object's property a value, whether or not it has one. */
  set(object: Node, key: string, value: Json): void {
    const present = object.children?.find(({ children }) => children?.[0]?.value === key);
    const old = present?.children?.[1];
    if (old) this.replace(old, value);
    else this.add(object, key, value);
  }

  replace(node: Node, value: Json): void {
    this.replacements.set(node, value);
  }

  /** Adds a property that the object is known to lack. */
  add(object: Node, key: string, value: Json): void {
    append(this.additions, object, { key, value });
  }

  push(list: Node, value: Json): void {
    append(this.additions, list, { value });
  }

  /** Takes an item from a list, or a property from an object. Returns whether none is left. */
  remove(container: Node, child: Node): boolean {
    const gone = (this.removals.get(container) ?? new Set()).add(child);
    this.removals.set(container, gone);
    return gone.size === container.children?.length;
  }

  toString(): string {
    return spliced(this.text, [
      ...[...this.removals].flatMap(([node, gone]) => deletions(node, gone)),
      ...Array.from(this.additions, ([node, additions]) => this.insertion(node, additions)),
      ...Array.from(this.replacements, ([node, value]) => ({
        start: node.offset,
        end: node.offset + node.length,
        text: this.render(value, this.marginOf(node.parent ?? node)),
      })),
    ]);
  }

  private insertion(container: Node, additions: readonly Addition[]): Splice {
    const last = container.children?.at(-1);
    const outer = this.marginOf(
      container.parent?.type === 'property' ? container.parent : container,
    );
    const margin = last ? this.marginOf(last) : outer?.concat(this.indent);
    const lead = margin === undefined ? this.space : this.newline + margin;
    const text = additions
      .map(({ key, value }) => {
        const name = key === undefined ? '' : `${JSON.stringify(key)}:${this.space}`;
        return lead + name + this.render(value, margin);
      })
      .join(',');

    if (last) {
      const end = last.offset + last.length;
      return { start: end, end, text: `,${text}` };
    }
    return {
      start: container.offset + 1,
      end: container.offset + container.length - 1,
      text: outer === undefined ? text.trimStart() : text + this.newline + outer,
    };
  }

  /** The indentation of a node that begins its line; nothing for a node within a line. */
  private marginOf({ offset }: Node): string | undefined {
    let start = offset;
    while (this.text[start - 1] === ' ' || this.text[start - 1] === '\t') start--;
    return /[\r\n]/.test(this.text[start - 1] ?? '') ? this.text.slice(start, offset) : undefined;
  }

  private render(value: Json, margin: string | undefined): string {
    if (margin === undefined) return JSON.stringify(value);
    return JSON.stringify(value, null, this.indent).replaceAll('\n', this.newline + margin);
  }
}

/** A child goes with the comma before it, or at the front with the comma after it. */
function deletions(container: Node, gone: ReadonlySet<Node>): Splice[] {
  const { offset, children = [] } = container;
  const endOf = (node: Node) => node.offset + node.length;
  const firstKept = children.findIndex((child) => !gone.has(child));
  if (firstKept < 0) return [deletion({ start: offset + 1, end: endOf(container) - 1 })];
  return children.flatMap((child, index) => {
    if (!gone.has(child)) return [];
    return index < firstKept
      ? deletion({ start: child.offset, end: (children[index + 1] ?? child).offset })
      : deletion({ start: endOf(children[index - 1] ?? child), end: endOf(child) });
  });
}
