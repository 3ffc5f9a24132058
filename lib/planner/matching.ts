import { ANY_SUBSCRIPTION, comparableId, nameIn, subscriptionIn } from '../providers/azure/ids';
import { groupBy, sortedBy } from '../terraform/collections';
import { type Block, providerNameOf } from '../terraform/configuration';
import type { Inventory } from './inventory';
import { objectsIn, property } from '../terraform/json';
import type { Resource } from './resource';
import type { Check, Conditions, Rule, Selectors } from './rule';
import { isDoubtful, isSymbolic, readable, withoutDoubt } from '../terraform/symbols';
import { admits, ASSUMED_VERSIONS } from './versions';

/** The key under a resource's `"//"` comment that maps suppressed rule IDs to reasons. */
export const SUPPRESSIONS = 'safe_order_suppress';

/** The rule IDs that a block's comments suppress, each with its reason. */
export function suppressedOn({ body }: Block): [string, unknown][] {
  return objectsIn(body['//'])
    .flatMap((comment) => objectsIn(comment[SUPPRESSIONS]))
    .flatMap((reasons) => Object.entries(reasons));
}

/** A resource, and one parent that it names. */
export interface Match {
  readonly resource: Resource;
  readonly parent: string;
}

/** The matches that name one parent, however they spell it. */
export interface ParentGroup<M extends Match = Match> {
  readonly key: string;
  /** The parent's name, for people. */
  readonly name: string;
  readonly matches: readonly M[];
}

/** Finds the resources that one check of one rule is about. */
export class Matcher {
  constructor(
    private readonly inventories: readonly Inventory[],
    private readonly rule: Rule,
    private readonly check: Check,
    /** When given, only parents with one of these resources count, and nothing is suppressed. */
    private readonly isEnforced?: (resource: Resource, rule: Rule) => boolean,
  ) {}

  /** Constructs promise order, whether or not its absence would be worth a finding. */
  get enforcing(): boolean {
    return this.isEnforced !== undefined;
  }

  meeting(conditions: Conditions): Resource[] {
    return this.candidates(conditions).flatMap(([resource, condition]) =>
      condition === true || this.run(condition, resource) ? [resource] : [],
    );
  }

  select(selectors: Selectors): Match[] {
    return this.candidates(selectors).flatMap(([resource, selector]) => {
      const selected = this.run(selector, resource);
      const parents = typeof selected === 'string' ? [selected] : [...new Set(selected)];
      return parents.flatMap((parent) => (parent ? [{ resource, parent }] : []));
    });
  }

  byParent<M extends Match>(matches: readonly M[]): ParentGroup<M>[] {
    const groups = groupBy(matches, ({ parent }) => comparableId(withoutDoubt(parent)));
    const { isEnforced } = this;
    return sortedBy(groups, ([key]) => key)
      .flatMap(([key, group]) => splitBySubscription(key, group))
      .filter(
        ({ matches }) =>
          !isEnforced || matches.some(({ resource }) => isEnforced(resource, this.rule)),
      );
  }

  private candidates<T>(byType: Readonly<Record<string, T>>): [Resource, T][] {
    const types = '*' in byType ? ['*'] : Object.keys(byType);
    return this.inventories
      .flatMap((inventory) => types.flatMap((type) => inventory.resources(type)))
      .flatMap((resource): [Resource, T][] => {
        const entry = property(byType, resource.type) ?? byType['*'];
        return entry !== undefined && this.applies(resource) ? [[resource, entry]] : [];
      });
  }

  private applies({ block, inventory }: Resource): boolean {
    if (!isAtStake(block, this.check)) return false;
    const isSuppressed = suppressedOn(block).some(([rule]) => rule === this.rule.id);
    if (isSuppressed && !this.enforcing) return false;

    const { versions } = this.check;
    if (!versions) return true;
    const provider = providerNameOf(block.type);
    const allowed = property(inventory.configuration.providerVersions, provider);
    return admits(allowed ?? property(ASSUMED_VERSIONS, provider), versions);
  }

  private run<T>(callback: (resource: Resource) => T, resource: Resource): T {
    try {
      return callback(resource);
    } catch (cause) {
      throw new Error(`Rule ${this.rule.id} failed on ${resource.address}: ${String(cause)}`, {
        cause,
      });
    }
  }
}

/** A removal still needs its turn, but no prerequisite or timeout; an update creates nothing. */
function isAtStake({ unchanged, action }: Block, { shape }: Check): boolean {
  if (unchanged) return false;
  if (action === 'delete') return shape === 'takes-turns';
  return action !== 'update' || shape !== 'after-create';
}

/** Equal names are different parents only where every subscription is stated in the same way. */
function splitBySubscription<M extends Match>(key: string, matches: M[]): ParentGroup<M>[] {
  const plain = readable(nameIn(key));
  const name = matches[0]?.resource.inventory.configuration.conceal?.(plain) ?? plain;
  const groups = groupBy(matches, ({ parent }) => subscriptionIn(parent));
  const stated = [...groups.keys()];
  const areDistinct =
    stated.length > 1 &&
    !stated.some((subscription) => subscription === ANY_SUBSCRIPTION || isDoubtful(subscription)) &&
    (stated.every(isSymbolic) || !stated.some(isSymbolic));
  if (!areDistinct) return [{ key, name, matches }];
  return sortedBy(groups, ([subscription]) => subscription).map(([subscription, group]) => ({
    key: `${key} in ${subscription}`,
    name,
    matches: group,
  }));
}
