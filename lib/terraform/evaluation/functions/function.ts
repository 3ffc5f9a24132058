import type { Value } from '../../values';
import type { Scope } from '../scope';

/** Each throws `UNDECIDED` where it needs to know more, and `INVALID` where Terraform refuses. */
export type Functions = Readonly<
  Record<string, (operands: readonly Value[], scope: Scope) => Value>
>;
