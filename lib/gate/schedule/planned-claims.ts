// Some rules find a parent through another resource, which a request alone does not show.
import type { Claim } from '../../hazards/hazard';
import { Resource } from '../../hazards/resource';
import { append, groupBy } from '../../terraform/collections';
import type { PlanFacts } from './prerequisites';

export interface PlannedQueues {
  /** By address: the claims that a request alone would not lead to. */
  readonly claims: ReadonlyMap<string, readonly Claim[]>;
  /** The addresses of all the changes that share a parent with another. */
  readonly contenders: ReadonlySet<string>;
}

const keyOf = ({ lock, parent }: Claim) => `${lock} ${parent.key}`;

export function queuesIn({ inventory, hazards, isPending }: PlanFacts): PlannedQueues {
  const claims = new Map<string, Claim[]>();
  const contenders = new Set<string>();
  for (const hazard of hazards) {
    const members = hazard.failingTypes
      .flatMap((type) => inventory.resources(type))
      .filter(({ instance }) => isPending(instance))
      .flatMap((resource) => hazard.claims(resource).map((claim) => ({ resource, claim })));

    for (const queue of groupBy(members, ({ claim }) => keyOf(claim)).values()) {
      const contend = queue[0]?.claim.contend;
      if (queue.length < 2 || contend?.(queue.map(({ resource }) => resource)) === false) continue;
      const isSeenAlone = queue.every(({ resource, claim }) =>
        hazard
          .claims(Resource.alone(resource.instance, inventory.providers))
          .some((own) => keyOf(own) === keyOf(claim)),
      );
      for (const { resource, claim } of queue) {
        contenders.add(resource.instance.address);
        // Where it takes a certain number of members to contend, the first few cannot tell that.
        if (!isSeenAlone || contend) append(claims, resource.instance.address, claim);
      }
    }
  }
  return { claims, contenders };
}
