// A typing error in a rule of the user's would turn it off in silence.
import { hazardOf } from '../hazards/compile';
import type { Inventory } from '../hazards/inventory';
import type { Rule } from '../hazards/rule';
import { sortedUnique } from '../terraform/collections';
import { didYouMean } from './suggestions';

export interface Unmatched {
  readonly problem: string;
  /** A question that names what is there and is spelled alike, or else nothing. */
  readonly suggestion: string;
}

/** The types and attributes in these rules that no resource has. */
export function unmatchedIn(
  rules: readonly Rule[],
  inventories: readonly Inventory[],
): Unmatched[] {
  if (rules.length === 0) return [];
  const blocks = inventories.flatMap(({ estate }) => [...estate.blocks.values()]);
  const declared = sortedUnique(
    blocks.flatMap(({ kind, type }) => (kind === 'resource' ? type : [])),
  );
  const selections = rules.flatMap((rule) => hazardOf(rule).selections);
  const unnamed = declared.filter((type) => !selections.some(({ types }) => types.includes(type)));

  return selections.flatMap(({ check: { rule }, types, pathsOf }) =>
    types.flatMap((type): Unmatched[] => {
      if (type === '*') return [];
      const resources = inventories.flatMap((inventory) => inventory.resources(type));
      if (resources.length === 0) {
        const problem = `The rule ${rule.id} names the type ${type}, which no resource here has.`;
        return declared.includes(type) ? [] : [{ problem, suggestion: didYouMean(type, unnamed) }];
      }
      const names = () => sortedUnique(resources.flatMap(({ instance }) => [...instance.names()]));
      return pathsOf(type)
        .filter((path) => path !== 'id' && !resources.some((resource) => resource.has(path)))
        .map((path) => ({
          problem: `The rule ${rule.id} reads ${path}, which no ${type} here sets.`,
          suggestion: didYouMean(
            path,
            names().filter((name) => !pathsOf(type).includes(name)),
          ),
        }));
    }),
  );
}

/** Those that look like typing errors. The rest are usual where one rule serves many root modules. */
export function typingErrorsIn(
  rules: readonly Rule[],
  inventories: readonly Inventory[],
): string[] {
  return unmatchedIn(rules, inventories).flatMap(({ problem, suggestion }) =>
    suggestion === '' ? [] : problem + suggestion,
  );
}
