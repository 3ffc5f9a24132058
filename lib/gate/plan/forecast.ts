import type { Change } from '../plugin/messages';
import type { Rulebook, Via } from '../schedule/rulebook';

/** Tells from the changes that the engine plans whether the gate will need the whole plan. */
export class Forecast {
  private readonly parents = new Set<string>();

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
    const isShared = claims.some(({ key }) => this.parents.has(key));
    for (const { key } of claims) this.parents.add(key);
    // A later plan would no longer have the address of what has been deleted.
    return needsPlan || isShared || (change.action === 'delete' && claims.length > 0);
  }
}
