// Which stacks mean the same parent when they name it alike. They do, unless something shows otherwise.
import { hazardOf } from '../hazards/compile';
import type { Inventory } from '../hazards/inventory';
import { Matcher, type MatchOptions } from '../hazards/matching';
import { groupByParent, type Match, type ParentGroup } from '../hazards/parents';
import type { Identity } from '../hazards/provider';
import type { Resource } from '../hazards/resource';
import type { Rule } from '../hazards/rule';
import { constructRules } from '../providers';
import { groupBy } from '../terraform/collections';
import type { DependencyGraph } from '../terraform/dependency-graph';
import { memoized, oncePer } from '../terraform/memoized';
import { creatorsOf } from './creators';
import { circlesAmong, isSharedByNameOnly, type Site, siteOf } from './stack-sites';

/** One parent, as several stacks share it. */
export type SharedParent<G> = G & {
  /** The stack that declares it, if one does. */
  readonly creator?: string;
  /** No stack creates it, and the stacks do not state that they are in one realm. */
  readonly isByNameOnly?: boolean;
  /** Set where there are several parents of this name, and it is not known which of these share one. */
  readonly undecidedAmong?: readonly Match[];
};

const PLACING = /(^|_)(name|id|arn|parent|scope|project|region|zone|namespace|database|schema)$/;

export const stackOf = ({ resource }: Match) => resource.inventory.name;

/** Finds the parents that more than one stack names. */
export class StackMatcher extends Matcher {
  constructor(
    private readonly stacks: readonly Inventory[],
    private readonly original: Rule,
    private readonly given: DependencyGraph,
    options: MatchOptions,
  ) {
    super(stacks, { ...original, identity: inAnyRealm(original) }, options);
  }

  override byParent<M extends Match>(matches: readonly M[]): SharedParent<ParentGroup<M>>[] {
    return (
      super
        .byParent(matches, 2)
        .filter(spansStacks)
        .flatMap((group) => this.split(group))
        // A part may be left with no resource that the options ask for.
        .filter((part) => super.byParent(part.matches).length > 0)
    );
  }

  private split<M extends Match>(group: ParentGroup<M>): SharedParent<ParentGroup<M>>[] {
    const { stacks, original, given } = this;
    const creators = creatorsIn(stacks, group);
    const namesakes = [
      ...namesakesIn(stacks).filter(({ key }) => `${key}/`.startsWith(`${group.key}/`)),
      // A queue that the user has declared is one queue, whatever its members are called.
      ...(original.identity ? [] : namesakesAmong(group)),
    ];
    const rolesOf = memoized((stack: string) => ({
      creates: creators.some((creator) => stackOf(creator) === stack),
      declares: new Set(namesakes.filter(({ stacks }) => stacks.has(stack))),
    }));
    const siteFor = (match: Match) => siteOf(match, original.identity, rolesOf(stackOf(match)));
    const sites = new Map([...creators, ...group.matches].map((each) => [each, siteFor(each)]));
    const distinct = [...groupBy(sites.values(), ({ id }) => id).values()].flatMap(
      ([site]) => site ?? [],
    );
    const matchesAt = (some: readonly Site[]) => {
      const ids = new Set<unknown>(some.map(({ id }) => id));
      return group.matches.filter((match) => ids.has(sites.get(match)?.id));
    };
    return circlesAmong(distinct, given).map(({ members, undecidedAmong }) => ({
      ...group,
      matches: matchesAt(members),
      creator: members.find(({ creates }) => creates)?.stack,
      isByNameOnly: !original.identity && isSharedByNameOnly(members),
      undecidedAmong: undecidedAmong && matchesAt(undecidedAmong),
    }));
  }
}

function spansStacks({ matches }: ParentGroup): boolean {
  const [first] = matches;
  return first !== undefined && matches.some((match) => stackOf(match) !== stackOf(first));
}

/** Compares parents by their keys alone. */
function inAnyRealm({ identity }: Pick<Rule, 'identity'>): Identity {
  return {
    computed: () => undefined,
    parentOf(selected, resource) {
      const { key, name } = (identity ?? resource.inventory.providers).parentOf(selected, resource);
      return { key, name, realm: [] };
    },
  };
}

/** The stack of the cluster counts, not that of its resource group. */
function creatorsIn(stacks: readonly Inventory[], { matches: [first] }: ParentGroup): Match[] {
  const found = stacks
    .flatMap((stack) => (first ? creatorsOf(first, stack) : []))
    .map((resource) => ({ resource, parent: resource.id }));
  const depthOf = ({ parent }: Match) => parent.split('/').length;
  const deepest = found.reduce((most, each) => Math.max(most, depthOf(each)), 0);
  return found.filter((each) => depthOf(each) === deepest);
}

/** The names that are unique within a parent, such as a pool's, and that several stacks declare. */
const namesakesIn = oncePer((stacks: readonly Inventory[]) =>
  constructRules
    .flatMap((rule) => hazardOf(rule).unique)
    .flatMap(({ rule, names }) =>
      groupByParent(new Matcher(stacks, rule).select(names), inAnyRealm(rule), 2),
    )
    .filter(spansStacks)
    .map(({ key, matches }) => ({ key, stacks: new Set(matches.map(stackOf)) })),
);

/**
 * The same among the members themselves, whatever their type. One that may not exist counts only
 * where all the members of the stacks are alike, since one stack may declare it for all.
 */
function namesakesAmong({ matches }: ParentGroup): { stacks: ReadonlySet<string> }[] {
  const named = [...groupBy(matches, stackOf)].flatMap(([stack, own]) => {
    const names = own.map(({ resource }) => fullNameOf(resource));
    const certain = names.filter((_, at) => !own[at]?.resource.instance.conditions);
    const whole = names.includes(undefined) ? undefined : String(names.toSorted());
    return [whole, ...certain].flatMap((name) => (name === undefined ? [] : { stack, name }));
  });
  return [...groupBy(named, ({ name }) => name).values()]
    .map((alike) => ({ stacks: new Set(alike.map(({ stack }) => stack)) }))
    .filter(({ stacks }) => stacks.size > 1);
}

/** Its name, and all that could say where the name holds. */
function fullNameOf(resource: Resource): string | undefined {
  const { type, instance, inventory } = resource;
  if (instance.repetition || !resource.has('name')) return undefined;
  const places = [...instance.names()].filter((each) => PLACING.test(each)).sort();
  return String([
    type,
    ...places.map((each) => inventory.keyOf(resource.text(each) ?? '', resource)),
  ]);
}
