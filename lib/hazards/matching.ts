import { ALWAYS, both, type Cases } from '../terraform/cases';
import { isAnchor } from './anchor-shapes';
import type { CompiledCheck, Selection } from './hazard';
import type { Inventory } from './inventory';
import { groupByParent, type Match, type ParentGroup } from './parents';
import type { Resource } from './resource';
import type { Rule } from './rule';
import { type Ignore, isSuppressed } from './suppressions';

export interface MatchOptions {
  /** Marks the resources of constructs. Only their parents then count, and are always ordered. */
  readonly isEnforced?: (resource: Resource, rule: Rule) => boolean;
  readonly ignoresIn?: (stack: string) => readonly Ignore[];
  /** Whether a check takes in the resources that suppress its rule. */
  readonly overrulesSuppression?: (check: CompiledCheck) => boolean;
}

export interface ConditionalMatch extends Match {
  /** Set where the resource has this parent in some cases only. */
  readonly only?: Cases;
}

/** Finds the resources of some stacks that one rule is about. */
export class Matcher {
  constructor(
    private readonly inventories: readonly Inventory[],
    readonly rule: Rule,
    private readonly options: MatchOptions = {},
  ) {}

  /** Constructs promise order, whether or not its absence would be worth a finding. */
  get enforcing(): boolean {
    return this.options.isEnforced !== undefined;
  }

  /** The same rule on another reading of the stacks. */
  over(inventories: readonly Inventory[]): Matcher {
    return new Matcher(inventories, this.rule, this.options);
  }

  select(selection: Selection): Match[] {
    return this.candidates(selection).flatMap((resource) =>
      selection.parentsOf(resource).map((parent) => ({ resource, parent })),
    );
  }

  /** The same, with the parents that a condition which is not known chooses between. */
  selectOutcomes(selection: Selection): ConditionalMatch[] {
    return this.candidates(selection).flatMap((resource) => outcomesOf(resource, selection));
  }

  byParent<M extends Match>(matches: readonly M[]): ParentGroup<M>[] {
    const { isEnforced } = this.options;
    return groupByParent(matches, this.rule.identity).filter(
      ({ matches }) =>
        !isEnforced || matches.some(({ resource }) => isEnforced(resource, this.rule)),
    );
  }

  private candidates(selection: Selection): Resource[] {
    const types = selection.types.includes('*') ? ['*'] : selection.types;
    return this.inventories
      .flatMap((inventory) => types.flatMap((type) => inventory.resources(type)))
      .filter((resource) => this.applies(selection.check, resource) && selection.covers(resource));
  }

  private applies(check: CompiledCheck, { instance, inventory }: Resource): boolean {
    const { rule, options } = this;
    // A user's rule may cover the type of the anchors, which must not join the queues that they lead.
    if (isAnchor(instance.address)) return false;
    if (instance.action && !check.actions.includes(instance.action)) return false;
    return (
      !isSuppressed(rule.id, instance, options.ignoresIn?.(inventory.name)) ||
      options.overrulesSuppression?.(check) === true
    );
  }
}

function outcomesOf(resource: Resource, selection: Selection): ConditionalMatch[] {
  const [plain, ...narrowed] = resource.outcomes((each) => selection.parentsOf(each));
  const parents = plain?.result ?? [];
  return [
    ...parents.map((parent) => ({ resource, parent })),
    ...narrowed.flatMap(({ assumed, result }) => {
      const only = both(resource.instance.conditions ?? ALWAYS, [assumed]);
      const further = only.length > 0 ? result.filter((each) => !parents.includes(each)) : [];
      return further.map((parent) => ({ resource, parent, only }));
    }),
  ];
}
