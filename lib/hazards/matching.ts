import { ALWAYS, both, type Cases } from '../terraform/cases';
import type { Instance } from '../terraform/estate';
import { InputError } from '../terraform/input-error';
import { property } from '../terraform/json';
import type { Inventory } from './inventory';
import { groupByParent, type Match, type ParentGroup } from './parents';
import { Resource } from './resource';
import type { Check, Conditions, Rule, Selector, Selectors } from './rule';
import { safeguardsOf } from './safeguards';
import { runsOn } from './versions';

export interface MatchOptions {
  /** Marks the resources of constructs. Only their parents then count, and are always ordered. */
  readonly isEnforced?: (resource: Resource, rule: Rule) => boolean;
  /** Suppressions from outside the source, which may name a single instance. */
  readonly ignores?: (rule: string, address: string) => boolean;
  /** Whether a check takes in the resources that suppress its rule. */
  readonly overrulesSuppression?: (rule: Rule, check: Check) => boolean;
}

export interface ConditionalMatch extends Match {
  /** Set where the resource has this parent in some cases only. */
  readonly only?: Cases;
}

/** Finds the resources that one check of one rule is about. */
export class Matcher {
  constructor(
    private readonly inventories: readonly Inventory[],
    readonly rule: Rule,
    private readonly check: Check,
    private readonly options: MatchOptions = {},
  ) {}

  /** Constructs promise order, whether or not its absence would be worth a finding. */
  get enforcing(): boolean {
    return this.options.isEnforced !== undefined;
  }

  /** The same check on another reading of the stacks. */
  over(inventories: readonly Inventory[]): Matcher {
    return new Matcher(inventories, this.rule, this.check, this.options);
  }

  meeting(conditions: Conditions): Resource[] {
    return this.candidates(conditions).flatMap(([resource, condition]) =>
      condition === true || this.run(condition, resource) ? [resource] : [],
    );
  }

  select(selectors: Selectors): Match[] {
    const matches: Match[] = [];
    for (const [resource, selector] of this.candidates(selectors))
      for (const parent of this.parentsOf(resource, selector)) matches.push({ resource, parent });
    return matches;
  }

  /** The same, with the parents that a condition which is not known chooses between. */
  selectOutcomes(selectors: Selectors): ConditionalMatch[] {
    return this.candidates(selectors).flatMap(([resource, selector]) =>
      this.outcomesOf(resource, selector),
    );
  }

  /** Whether the stacks hold any of the types, which is far cheaper to tell than their parents. */
  hasAny(selectors: Selectors): boolean {
    return this.inventories.some((inventory) =>
      Object.keys(selectors).some((type) => inventory.resources(type).length > 0),
    );
  }

  byParent<M extends Match>(matches: readonly M[]): ParentGroup<M>[] {
    const { isEnforced } = this.options;
    return groupByParent(matches, this.rule.identity).filter(
      ({ matches }) =>
        !isEnforced || matches.some(({ resource }) => isEnforced(resource, this.rule)),
    );
  }

  /** Whether the gate, which sees one resource at a time, would find the same parent. */
  isSeenByGate({ resource, parent }: Match, selectors: Selectors): boolean {
    const selector = entryFor(resource, selectors);
    // Their work is done by provisioners, which never pass through a provider.
    if (!selector || ['null_resource', 'terraform_data'].includes(resource.type)) return false;
    const alone = Resource.alone(resource.instance, resource.inventory.providers);
    return this.outcomesOf(alone, selector).some((match) => match.parent === parent);
  }

  private outcomesOf(resource: Resource, selector: Selector): ConditionalMatch[] {
    const [plain, ...narrowed] = resource.outcomes((each) => this.parentsOf(each, selector));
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

  private parentsOf(resource: Resource, selector: Selector): string[] {
    const selected = this.run(selector, resource);
    const parents = typeof selected === 'string' ? [selected] : [...new Set(selected)];
    return parents.filter((parent): parent is string => Boolean(parent));
  }

  private candidates<T>(byType: Readonly<Record<string, T>>): [Resource, T][] {
    const types = '*' in byType ? ['*'] : Object.keys(byType);
    const candidates: [Resource, T][] = [];
    for (const resources of this.inventories.flatMap((each) =>
      types.map((type) => each.resources(type)),
    )) {
      for (const resource of resources) {
        const entry = entryFor(resource, byType);
        if (entry !== undefined && this.applies(resource)) candidates.push([resource, entry]);
      }
    }
    return candidates;
  }

  private applies(resource: Resource): boolean {
    const { instance } = resource;
    const { rule, check, options } = this;
    if (!isAtStake(instance, check)) return false;
    const isSuppressed =
      instance.block.suppressions?.has(rule.id) === true ||
      options.ignores?.(rule.id, instance.address);
    if (isSuppressed && !options.overrulesSuppression?.(rule, check)) return false;

    // No release of the particular provider has cured anything for a generic resource.
    return !check.versions || !!safeguardsOf(resource) || runsOn(resource, check.versions);
  }

  private run<T>(callback: (resource: Resource) => T, resource: Resource): T {
    try {
      return callback(resource);
    } catch (cause) {
      if (cause instanceof InputError) throw cause;
      throw new Error(`Rule ${this.rule.id} failed on ${resource.address}: ${String(cause)}`, {
        cause,
      });
    }
  }
}

function entryFor<T>({ type }: Resource, byType: Readonly<Record<string, T>>): T | undefined {
  return property(byType, type) ?? byType['*'];
}

/** A removal still needs its turn, but no prerequisite or timeout; an update creates nothing. */
function isAtStake({ action }: Instance, { shape }: Check): boolean {
  if (action === 'none') return false;
  if (action === 'delete') return shape === 'takes-turns';
  return action !== 'update' || shape !== 'after-create';
}
