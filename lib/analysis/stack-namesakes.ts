// Children of one name that several stacks declare in a parent. One parent could hold only one of them.
import { hazardOf } from '../hazards/compile';
import type { Inventory } from '../hazards/inventory';
import { Matcher } from '../hazards/matching';
import type { Match, ParentGroup } from '../hazards/parents';
import type { Resource } from '../hazards/resource';
import { constructRules } from '../providers';
import { append, groupBy } from '../terraform/collections';
import { oncePer } from '../terraform/memoized';

/** The stacks that declare a child of one name. */
export type Namesakes = ReadonlySet<string>;

/** The arguments that may say where a name holds. */
const PLACING = /(^|_)(name|id|arn|parent|scope|project|region|zone|namespace|database|schema)$/;

export const stackOf = ({ resource }: Match) => resource.inventory.name;

/** Among the pools, endpoints and other children that the constructs know, by each ID above them. */
export const knownNamesakesIn = oncePer((stacks: readonly Inventory[]) => {
  const children = constructRules
    .flatMap((rule) => hazardOf(rule).unique)
    .flatMap(({ rule, names }) => new Matcher(stacks, rule).select(names));
  const byKey = groupBy(children, ({ resource, parent }) =>
    resource.inventory.keyOf(parent, resource),
  );
  const byParent = new Map<string, Namesakes[]>();
  for (const [key, alike] of byKey) {
    const declarers = new Set(alike.map(stackOf));
    if (declarers.size < 2) continue;
    const segments = key.split('/');
    for (let length = 1; length <= segments.length; length++)
      append(byParent, segments.slice(0, length).join('/'), declarers);
  }
  return byParent;
});

/**
 * Among the members themselves, whatever their type. One that may not exist counts only where all
 * the members of the stacks are alike, since one stack may declare it for all.
 */
export function namesakesAmong({ matches }: ParentGroup): Namesakes[] {
  const named = [...groupBy(matches, stackOf)].flatMap(([stack, own]) => {
    const names = own.map(({ resource }) => fullNameOf(resource));
    const certain = names.filter((_, at) => !own[at]?.resource.instance.conditions);
    const whole = names.includes(undefined) ? undefined : String(names.toSorted());
    return [whole, ...certain].flatMap((name) => (name === undefined ? [] : { stack, name }));
  });
  return [...groupBy(named, ({ name }) => name).values()]
    .map((alike) => new Set(alike.map(({ stack }) => stack)))
    .filter(({ size }) => size > 1);
}

function fullNameOf(resource: Resource): string | undefined {
  const { type, instance, inventory } = resource;
  if (instance.repetition || !resource.has('name')) return undefined;
  const places = [...instance.names()].filter((each) => PLACING.test(each)).sort();
  return String([
    type,
    ...places.map((each) => inventory.keyOf(resource.text(each) ?? '', resource)),
  ]);
}
