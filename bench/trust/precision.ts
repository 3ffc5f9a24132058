// How many errors and warnings are real.
import type { PlacedFinding } from '../../lib/review/review';
import { realPath } from '../../lib/sources/module-reader';
import { blockAddressOf } from '../../lib/terraform/addresses';
import { groupBy, sortedUnique } from '../../lib/terraform/collections';
import { reportOn } from './check';
import { type FindingLabel, pathOf, type Site, sitesIn } from './labels';

interface Sighting extends Site {
  readonly finding: PlacedFinding;
}

/** One finding, however many callers and instances of its module repeat it. */
export type Alarm = Sighting & Partial<Pick<FindingLabel, 'label' | 'unlikely'>>;

/** Checks every folder of every repository. */
export function alarmsOf(estates: string, labels: readonly FindingLabel[]) {
  const sites = sitesIn(estates);
  const unread: Error[] = [];
  const sightings = sites.flatMap((site) => {
    const report = reportOn(pathOf(estates, site));
    if (report instanceof Error) unread.push(report);
    return report instanceof Error ? [] : report.alarms.map((finding) => ({ ...site, finding }));
  });
  const alarms = [...groupBy(sightings, ({ finding }) => keyOf(finding)).values()].map(
    (same): Alarm => {
      const found = labels.find((label) => same.some((sighting) => isAbout(label, sighting)));
      return { ...same[0], label: found?.label, unlikely: found?.unlikely };
    },
  );
  return { alarms, folders: sites.length, unread };
}

export function addressesOf({ resources }: PlacedFinding): string[] {
  return [...new Set(resources.map(blockAddressOf))];
}

/** A file is the same through any symbolic link to it. */
function keyOf({ rule, places }: PlacedFinding): string {
  const lines = places.map(({ file, line }) => `${realPath(file)}:${String(line)}`);
  return [rule, ...sortedUnique(lines)].join(' ');
}

/** A label holds while its finding names no resource that the label does not. */
function isAbout(label: FindingLabel, { repo, folder, finding }: Sighting): boolean {
  return (
    label.repo === repo &&
    label.folder === folder &&
    label.rule === finding.rule &&
    addressesOf(finding).every((address) => label.addresses.includes(address))
  );
}
