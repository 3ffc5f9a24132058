// What a review could not judge, so that a clean result is not taken for more than it is.
import { listed } from '../analysis/findings';
import type { Catalogue } from '../hazards/catalogue';
import { assumedVersion, turnsOnVersion } from '../hazards/versions';
import type { Input } from '../sources/input';
import { readInput } from '../sources/read-input';
import { providerNameOf } from '../terraform/addresses';
import { groupBy, sortedBy, sortedUnique } from '../terraform/collections';
import { unlessRefused } from '../terraform/input-error';
import { property } from '../terraform/json';
import { oncePer } from '../terraform/memoized';
import { resourcesOf, type Subject } from './subjects';

/** These reach no service, so they have no hazards to know. */
const UTILITIES = new Set([
  ...['archive', 'azurecaf', 'cloudinit', 'external', 'local', 'modtm'],
  ...['null', 'random', 'terraform', 'time', 'tls'],
]);

export function notesOnUnjudged(input: Input, subjects: readonly Subject[]): string[] {
  return [...providersWithoutRules(subjects), ...rootModulesBelow(input)];
}

function providersWithoutRules(subjects: readonly Subject[]): string[] {
  const counts = new Map<string, number>();
  for (const { stack, catalogue } of subjects)
    for (const [name, { length }] of groupBy(resourcesOf(stack), ({ type }) =>
      providerNameOf(type),
    ))
      if (!UTILITIES.has(name) && !catalogue.knows(name))
        counts.set(name, (counts.get(name) ?? 0) + length);
  const names = sortedBy(counts, ([name]) => name).map(
    ([name, count]) => `${name} (${count} ${count === 1 ? 'resource' : 'resources'})`,
  );
  if (names.length === 0) return [];
  const [noun, whose] = names.length > 1 ? ['providers', 'their'] : ['provider', 'its'];
  return [
    `There are no rules for the ${noun} ${names.join(', ')}, so ${whose} resources were checked only for parents named by text. safe-order.json takes rules of your own.`,
  ];
}

/** A folder with no resources is mostly the top of a repository, and was not what the user meant. */
function rootModulesBelow({ kind, path, stacks }: Input): string[] {
  if (kind !== 'folder' || stacks.some((stack) => resourcesOf(stack).length > 0)) return [];
  const below = (unlessRefused(() => readInput(path, { recursive: true }))?.stacks ?? [])
    .map(({ folder }) => folder)
    .filter((folder) => folder !== path);
  if (below.length === 0) return [];
  return [
    `${path} has no resources, and the root modules below it were not checked: ${listed(sortedUnique(below))}. Add --recursive.`,
  ];
}

/** The types whose hazards only some versions of their provider have. */
const versionedTypesOf = oncePer(({ hazards }: Catalogue) =>
  sortedBy(
    hazards
      .flatMap(({ selections }) => selections)
      .flatMap(({ types, check: { versions } }) =>
        versions ? types.map((type) => ({ type, versions })) : [],
      ),
    ({ type }) => type,
  ),
);

/** Says which version was assumed, wherever another that the constraints allow has other hazards. */
export function notesOnVersions(subjects: readonly Subject[]): string[] {
  const assumptions = subjects.flatMap(({ stack, catalogue }) => {
    const { name, providerVersions } = stack.estate;
    const types = new Set(resourcesOf(stack).map(({ type }) => type));
    const versioned = versionedTypesOf(catalogue).filter(({ type }) => types.has(type));
    return versioned.flatMap(({ type, versions }) => {
      const provider = providerNameOf(type);
      const allowed = property(providerVersions, provider);
      return turnsOnVersion(allowed, versions) ? { name, provider, allowed } : [];
    });
  });
  return [...groupBy(assumptions, ({ provider }) => provider)].map(([provider, all]) => {
    const versions = sortedUnique(all.map(({ allowed }) => assumedVersion(provider, allowed)));
    const version =
      versions.length > 2
        ? 'the newest that the constraints of each allow'
        : versions.join(', or ');
    const where =
      subjects.length > 1 ? ` in ${listed(sortedUnique(all.map(({ name }) => name)))}` : '';
    return `No lock file gives the provider's version${where}, so the check assumed that ${provider} is ${version}. Other versions have other hazards: run \`terraform init\` first, or pin the version.`;
  });
}
