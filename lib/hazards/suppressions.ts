// The one test of whether a rule is suppressed on a resource, wherever the user has said so.
import { blockAddressOf } from '../terraform/addresses';
import type { Block } from '../terraform/estate';

/** A suppression from outside the source: `--ignore`, or an entry of safe-order.json. */
export interface Ignore {
  readonly rule: string;
  readonly reason: string;
  /** A resource, a block with all its instances, or a module. Absent: everything. */
  readonly address?: string;
  /** Where it was written, for messages. */
  readonly origin: string;
}

/** An instance or a whole block, with the block that declares it. */
export interface Addressed {
  readonly address: string;
  readonly block: Block | undefined;
}

export function isSuppressed(
  rule: string,
  { address, block }: Addressed,
  ignores?: readonly Ignore[],
): boolean {
  return (
    block?.suppressions?.has(rule) === true ||
    ignores?.some((ignore) => ignore.rule === rule && covers(ignore, address)) === true
  );
}

/** An address without keys covers every instance. */
export function covers({ address }: Pick<Ignore, 'address'>, instance: string): boolean {
  return (
    address === undefined ||
    [instance, blockAddressOf(instance)].some(
      (name) => name.startsWith(address) && /^[.[]?$/.test(name.charAt(address.length)),
    )
  );
}
