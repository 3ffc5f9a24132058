/**
 * A chain orders the members that exist together. On a later change Terraform would still destroy a
 * removed member while it creates a new one. An anchor changes whenever the members do, which puts
 * it between the two.
 *
 * - `anchor` leads every queue: removals come first, then additions.
 * - `end` trails a queue with `create_before_destroy` members, whose removals come last.
 */
export type AnchorRole = 'anchor' | 'end';

export interface AnchorShape {
  readonly type: string;
  /** The argument that lists the members. */
  readonly argument: string;
  readonly createBeforeDestroy: boolean;
}

/**
 * An update orders as well as a replacement does, and needs no `create_before_destroy`, which would
 * spread to all that the anchor's module waits for. It also outlives a failed apply.
 */
export const UPDATED: AnchorShape = {
  type: 'terraform_data',
  argument: 'input',
  createBeforeDestroy: false,
};

/**
 * The leading anchor of a generated root module, which users have in state under this type.
 * Terraform forces `create_before_destroy` on it while a member has that, and fails with `Cycle`
 * if the setting lapses in the apply that removes that member. So it always has it.
 */
export const REPLACED: AnchorShape = {
  type: 'null_resource',
  argument: 'triggers',
  createBeforeDestroy: true,
};

const ANCHOR = /(?:^|\.)(?:null_resource|terraform_data)\.safe_order_(anchor|end)_[^.]*$/;

export function isAnchor(address: string): boolean {
  return address.includes('safe_order_') && ANCHOR.test(address);
}

export function roleOf(address: string): string | undefined {
  return ANCHOR.exec(address)?.[1];
}

/** The parent after which a leading anchor is named, as far as a name can spell it. */
export function parentLedBy(address: string): string | undefined {
  return isAnchor(address) ? /safe_order_anchor_(.*)_[^_]+$/.exec(address)?.[1] : undefined;
}
