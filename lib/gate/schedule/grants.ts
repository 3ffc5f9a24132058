// A role, a policy or an API takes minutes to come into effect, so a 403 soon after one may pass.
import { isDenial } from '../../analysis/failures/symptoms';
import { isGrant } from '../../providers/sending-again';
import type { Estate } from '../../terraform/estate';
import type { PlanSource } from '../plan/plan-source';
import type { Delivery } from './delivery';
import type { History } from './history';
import type { Holds } from './holds';

export interface GrantProps {
  readonly history: History;
  readonly holds: Pick<Holds, 'follows'>;
  readonly plan: Pick<PlanSource, 'load' | 'known'>;
  readonly source: () => Estate | undefined;
}

export const GRANT_LAG_MS = 5 * 60_000;

/** When a grant must have come into effect. */
export const deadlineOf = ({ lastTry }: Delivery) => (lastTry?.end ?? 0) + GRANT_LAG_MS;

/** The grants that this apply has made. */
export class Grants {
  constructor(private readonly props: GrantProps) {}

  /** The latest that a change comes after, if its error may be for lack of that. */
  async beforeChange(delivery: Delivery, error: string): Promise<Delivery | undefined> {
    const { plan, holds } = this.props;
    const grants = this.latestFirst();
    if (grants.length > 0) await plan.load();
    return grants.find((grant) => {
      const reason = holds.follows(delivery, grant);
      const isRulesError =
        typeof reason === 'object' && reason.errors.foundIn(error).some(({ isVague }) => !isVague);
      return reason !== false && (isRulesError || isDenial(error));
    });
  }

  /**
   * The latest that a data source comes after. This goes by types, and the source will do: a plan
   * that is made this late would have to read the data source itself.
   */
  beforeRead(type: string): Delivery | undefined {
    const { plan, source } = this.props;
    const grants = this.latestFirst();
    const estate = grants.length > 0 ? (plan.known?.estate ?? source()) : undefined;
    const nodesOf = (of: string) => estate?.instances(of).map(({ node }) => node) ?? [];
    const awaited = new Set(estate?.order.closure(nodesOf(`data.${type}`)));
    return grants.find((grant) => nodesOf(grant.type).some((node) => awaited.has(node)));
  }

  private latestFirst(): Delivery[] {
    return this.props.history.all
      .filter((each) => each.action !== 'delete' && isGrant(each.type) && each.hasSucceeded)
      .sort((a, b) => deadlineOf(b) - deadlineOf(a));
  }
}
