import { providerNameOf } from '../terraform/addresses';
import { property } from '../terraform/json';
import { allowedBy, ordinal } from '../terraform/version-constraints';
import type { Resource } from './resource';

/** The provider versions that have a hazard: `from` is included, `before` is not. */
export interface VersionRange {
  /** @default every earlier version */
  readonly from?: string;
  /** @default every later version */
  readonly before?: string;
}

/** What a configuration is taken to use when it does not say: the last release that was examined. */
export const ASSUMED_VERSIONS: Readonly<Record<string, string>> = { azurerm: '5.2.0' };

/** Whether the provider of a resource has a version in the range. */
export function runsOn({ type, inventory }: Resource, range: VersionRange): boolean {
  const provider = providerNameOf(type);
  const allowed = property(inventory.estate.providerVersions, provider);
  return picksVersionIn(allowed ?? property(ASSUMED_VERSIONS, provider), range);
}

/** Whether neither the constraints nor the lock file rule out a version before this one. */
export function mayRunBefore({ type, inventory }: Resource, version: string): boolean {
  const constraints = property(inventory.estate.providerVersions, providerNameOf(type));
  return allowedBy(constraints ?? '').oldest < ordinal(version);
}

/** In words, the version that `runsOn` goes by. */
export function assumedVersion(provider: string, constraints: string | undefined): string {
  if (constraints !== undefined) return `the newest that "${constraints}" allows`;
  return property(ASSUMED_VERSIONS, provider) ?? 'at its newest';
}

/** Whether the constraints allow versions on both sides of an end of the range. */
export function turnsOnVersion(constraints: string | undefined, { from, before }: VersionRange) {
  const { oldest, newest } = allowedBy(constraints ?? '');
  return [from, before].some((end) => end && ordinal(end) > oldest && ordinal(end) <= newest);
}

/** The same versions in the fewest ranges, the earliest first. */
export function mergedRanges(ranges: readonly VersionRange[]): VersionRange[] {
  const start = ({ from = '0' }: VersionRange) => ordinal(from);
  const end = ({ before }: VersionRange) => (before === undefined ? Infinity : ordinal(before));
  const merged: VersionRange[] = [];
  for (const range of [...ranges].sort((a, b) => start(a) - start(b))) {
    const last = merged.at(-1);
    if (!last || start(range) > end(last)) merged.push(range);
    else if (end(range) > end(last)) merged.splice(-1, 1, { ...last, before: range.before });
  }
  return merged;
}

/** Whether the newest version that the constraints allow, which `init` picks, is in the range. */
export function picksVersionIn(constraints: string | undefined, range: VersionRange): boolean {
  const { newest } = allowedBy(constraints ?? '');
  const { from = '0', before } = range;
  return newest >= ordinal(from) && (before === undefined || newest < ordinal(before));
}
