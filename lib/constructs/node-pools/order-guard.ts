// State keeps the chain's old edges, so to reverse two pools while both are replaced ends in `Cycle`.
// A condition fails earlier in the plan than that, and can say what to do.
import type { TerraformResource } from 'cdktf';
import type { Construct } from 'constructs';
import { exactText, expression } from '../../fallback/terraform-text';
import { addressOf } from '../../ordering/stack-reader';
import { digest } from '../../terraform/symbols';
import { keepLifecycle } from '../shared/lifecycle';
import { RunStamp } from '../shared/run-stamp';
import type { SetCapacity } from './set-capacity';
import type { Upstream } from './upstream';

const PROBLEM =
  'This plan changes which pool waits for which, and replaces pools too. Terraform cannot do ' +
  'both at once, and would report "Cycle". First apply the change of dependsOn alone, then the rest.';

/** @param pools all the cluster's pools in this stack, in the order of their chain */
export function guardOrder(
  scope: Construct,
  pools: readonly TerraformResource[],
  capacities: readonly SetCapacity[],
  upstream: Upstream,
): void {
  const setOf = (pool: TerraformResource) =>
    capacities.find(({ set }) => set.members.some((member) => member.pool === pool));
  const reversed = pools.flatMap((pool, index) => {
    const awaited = upstream.of(pool);
    const later = pools.slice(index + 1).filter((other) => awaited.includes(other));
    return later.map((other) => [pool, other]);
  });
  const replacing = capacities.map(({ guard }) => guard.isReplacing);

  /** Watches the pairs that lie in so many sets. Only a set can tell that it is being replaced. */
  const guard = (id: string, sets: number) => {
    const pairs = reversed.filter((pair) => new Set(pair.map(setOf).filter(Boolean)).size === sets);
    const text = pairs.map((pair) => pair.map(addressOf).join(' ')).join();
    const condition = expression`!${RunStamp.selfIsNew} || length([for each in ${replacing} : each if each]) < ${String(sets)}`;
    keepLifecycle(new RunStamp(scope, id, () => digest(text)), {
      postcondition: [{ condition, error_message: exactText(PROBLEM) }],
    });
  };
  if (capacities.length > 1) guard('order', 2);
  guard('inner-order', 1);
}
