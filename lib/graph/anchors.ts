import type { Block, Configuration } from './configuration';
import { isObject } from './json';
import type { Anchor } from './plan';
import { digest, readable } from './symbols';

/**
 * A chain orders the members that exist together. On a later change Terraform would still destroy a
 * removed member while it creates a new one. An anchor changes whenever the members do, which puts
 * it between the two.
 *
 * - `anchor` leads every queue: removals come first, then additions.
 * - `end` trails a queue with `create_before_destroy` members, whose removals come last.
 */
export type AnchorRole = 'anchor' | 'end';

const ANCHOR_PREFIX = 'null_resource.safe_order_';

export function isAnchor(address: string): boolean {
  return address.startsWith(ANCHOR_PREFIX);
}

/** Names anchors, and knows which ones a configuration already has. */
export class Anchors {
  /** The anchors to add or update. */
  readonly edits: Anchor[] = [];
  private readonly existing = new Map<string, string>();

  constructor(private readonly configuration: Configuration) {
    for (const block of configuration.blocks.values()) {
      if (!isAnchor(block.address)) continue;
      const role = block.address.slice(ANCHOR_PREFIX.length).split('_', 1)[0] ?? '';
      this.existing.set(`${role} ${membersOf(block)}`, block.address);
    }
  }

  /** Returns the anchor's address. The address and the triggers are in users' state: keep both. */
  ensure(
    role: AnchorRole,
    queue: { rule: string; key: string; name: string },
    sortedMembers: readonly string[],
  ): string {
    const members = sortedMembers.join(',');
    const name = queue.name
      .replace(/[^a-z0-9]+/g, ' ')
      .trim()
      .replaceAll(' ', '_')
      .slice(0, 40);
    const address = `${ANCHOR_PREFIX}${role}_${name}_${digest(`${queue.rule} ${readable(queue.key)}`)}`;

    const present = this.configuration.blocks.get(address);
    if (present && membersOf(present) === members) return address;
    // Read without its neighbours, a stack can spell a parent differently than at synthesis.
    const equivalent = present ? undefined : this.existing.get(`${role} ${members}`);
    if (equivalent !== undefined) return equivalent;
    // Terraform forces this setting on the leader of create_before_destroy members, and fails with
    // `Cycle` if it lapses in the apply that removes the last of them.
    this.edits.push({ address, triggers: { members }, createBeforeDestroy: role === 'anchor' });
    return address;
  }
}

function membersOf({ body: { triggers } }: Block): string {
  return isObject(triggers) && typeof triggers.members === 'string' ? triggers.members : '';
}
