// Some rules find a parent through another resource, which a request alone does not show.
import type { Claim } from '../../hazards/hazard';
import { Resource } from '../../hazards/resource';
import { append, groupBy } from '../../terraform/collections';
import type { PlanFacts } from './prerequisites';

export interface PlannedQueues {
  /** By address: the claims that a request alone would not lead to. */
  readonly claims: ReadonlyMap<string, readonly Claim[]>;
  /** By address, for each change that shares a parent with another: how many rounds its longest queue takes. */
  readonly queueLengths: ReadonlyMap<string, number>;
}

const keyOf = ({ lock, parent }: Claim) => `${lock} ${parent.key}`;

export function queuesIn({ inventory, hazards, isPending }: PlanFacts): PlannedQueues {
  const claims = new Map<string, Claim[]>();
  const queueLengths = new Map<string, number>();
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
        const { address } = resource.instance;
        // All of one side can run together.
        const rounds = claim.side ? 2 : queue.length / claim.capacity;
        queueLengths.set(address, Math.max(queueLengths.get(address) ?? 1, rounds));
        // Where it takes a certain number of members to contend, the first few cannot tell that.
        if (!isSeenAlone || contend) append(claims, address, claim);
      }
    }
  }
  return { claims, queueLengths };
}
