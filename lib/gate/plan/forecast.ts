import { oncePer } from '../../terraform/memoized';
import type { Change } from '../plugin/messages';
import type { Rulebook, Via } from '../schedule/rulebook';

/** Tells from the changes that the engine plans whether the gate will need the whole plan. */
export class Forecast {
  /** The engine plans each change again before it applies it, but on a new connection. */
  private readonly parentsVia = oncePer<Via, Set<string>>(() => new Set());

  /** @param rulebook must be its own, since a rulebook counts the changes that it has judged. */
  constructor(private readonly rulebook: Rulebook) {}

  /** A quick test that spares reading the change. */
  hasRulesFor(type: string): boolean {
    return this.rulebook.catalogue.about(type).some(({ checks }) => checks.length > 0);
  }

  needsPlan(change: Change, via: Via): boolean {
    const {
      needsPlan,
      claimsByLane: [claims = []],
    } = this.rulebook.judge(change, via);
    const parents = this.parentsVia(via);
    const isShared = claims.some(({ key }) => parents.has(key));
    for (const { key } of claims) parents.add(key);
    // A later plan would no longer have the address of what has been deleted.
    return needsPlan || isShared || (change.action === 'delete' && claims.length > 0);
  }
}
