import type { Block, Configuration } from '../terraform/configuration';
import { isObject } from '../terraform/json';
import type { Anchor } from './plan';
import { digest, readable } from '../terraform/symbols';

/**
 * A chain orders the members that exist together. On a later change Terraform would still destroy a
 * removed member while it creates a new one. An anchor changes whenever the members do, which puts
 * it between the two.
 *
 * - `anchor` leads every queue: removals come first, then additions.
 * - `end` trails a queue with `create_before_destroy` members, whose removals come last.
 */
export type AnchorRole = 'anchor' | 'end';

const SHAPES = {
  // Terraform forces create_before_destroy on the leader of such members, and fails with `Cycle` if
  // it lapses in the apply that removes the last of them.
  anchor: { type: 'null_resource', argument: 'triggers', createBeforeDestroy: true },
  // It is updated in place. A replaced one would be gone after a failed create, and the next apply
  // would remove the old member before its successor is up.
  end: { type: 'terraform_data', argument: 'input', createBeforeDestroy: false },
};
const ANCHOR = /^(null_resource\.safe_order_anchor|terraform_data\.safe_order_end)_/;

export function isAnchor(address: string): boolean {
  return ANCHOR.test(address);
}

/** Names anchors, and knows which ones a configuration already has. */
export class Anchors {
  /** The anchors to add or update. */
  readonly edits: Anchor[] = [];
  private readonly existing = new Map<string, string>();

  constructor(private readonly configuration: Configuration) {
    for (const block of configuration.blocks.values()) {
      if (isAnchor(block.address))
        this.existing.set(`${block.type} ${membersOf(block)}`, block.address);
    }
  }

  /** Returns the anchor's address. The address and the triggers are in users' state: keep both. */
  ensure(
    role: AnchorRole,
    queue: { rule: string; key: string; name: string },
    sortedMembers: readonly string[],
  ): string {
    const members = sortedMembers.join(',');
    const shape = SHAPES[role];
    const parent = queue.name
      .replace(/[^a-z0-9]+/g, ' ')
      .trim()
      .replaceAll(' ', '_')
      .slice(0, 40);
    const name = `safe_order_${role}_${parent}_${digest(`${queue.rule} ${readable(queue.key)}`)}`;
    const address = `${shape.type}.${name}`;

    const present = this.configuration.blocks.get(address);
    if (present && membersOf(present) === members) return address;
    // Read without its neighbours, a stack can spell a parent differently than at synthesis.
    const equivalent = present ? undefined : this.existing.get(`${shape.type} ${members}`);
    if (equivalent !== undefined) return equivalent;
    this.edits.push({ ...shape, address, name, value: { members } });
    return address;
  }
}

function membersOf({ body }: Block): string {
  const value = body.triggers ?? body.input;
  return isObject(value) && typeof value.members === 'string' ? value.members : '';
}
