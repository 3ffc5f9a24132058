// A suppression that has outlived its hazard would hide the next one. It is a note and no error,
// since one command or one file of settings may serve several configurations.
import type { Finding } from '../analysis/verdicts';
import { isAuditable } from './driver';
import type { Ignore } from '../sources/settings';
import { blockAddressOf } from '../terraform/addresses';
import { groupBy } from '../terraform/collections';
import type { Block } from '../terraform/estate';
import { type Marker, markersAbove, markersIn } from '../terraform/suppressions';
import type { FileSyntax } from '../terraform/syntax/tree';
import { lineageOf } from './places';
import {
  coveredBy,
  covers,
  IGNORE_FLAG,
  noSuchRule,
  resourcesOf,
  type Ruled,
  ruleIdsIn,
} from './ignores';

/** What some rules would report if nothing suppressed them. */
type Spared = (rules: ReadonlySet<string>) => readonly Finding[];

/** The resources that a rule would report; nothing where that cannot be told. */
type HitsOf = (
  rule: string,
) => readonly { address: string; block: Block | undefined }[] | undefined;

/** @param spared absent for a plan, in which most hazards are at rest */
export function notesOnStale(stacks: readonly Ruled[], spared?: Spared): string[] {
  const ignores = [...new Set(stacks.flatMap((each) => each.ignores))];
  const files = [...new Set(stacks.flatMap(({ stack }) => stack.files))];
  const remarks = remarksIn(stacks);
  const rules = new Set(
    [...ignores, ...files.flatMap(markersIn), ...remarks].map(({ rule }) => rule),
  );
  if (rules.size === 0) return [];

  const hitsOf = spared ? hitsIn(spared(rules), stacks) : () => undefined;
  const reported = new Map(
    [...rules].map((rule) => [rule, new Set(hitsOf(rule)?.map(({ block }) => block))]),
  );
  const used = new Set(
    [...reported].flatMap(([rule, blocks]) =>
      [...blocks].flatMap(markersOn).filter((marker) => marker.rule === rule),
    ),
  );
  const isStale = (marker: Marker) => hitsOf(marker.rule) !== undefined && !used.has(marker);
  const ids = ruleIdsIn(stacks);
  return [
    ...ignores.flatMap((ignore) => noteOnIgnore(ignore, stacks, hitsOf)),
    ...files.flatMap((file) => notesOnMarkers(file, ids, isStale)),
    ...remarks
      .filter(({ rule, block }) => hitsOf(rule) && !reported.get(rule)?.has(block))
      .map(({ rule, block }) => `The suppression of ${rule} on ${block.address} matches nothing.`),
  ];
}

function hitsIn(findings: readonly Finding[], stacks: readonly Ruled[]): HitsOf {
  const blocks = new Map(stacks.map(({ stack: { estate } }) => [estate.name, estate.blocks]));
  const hits = findings.flatMap(({ rule, stacks: names, resources }) =>
    resources.flatMap((address) =>
      names.map((name) => ({
        rule,
        address,
        block: blocks.get(name)?.get(blockAddressOf(address)),
      })),
    ),
  );
  const byRule = groupBy(hits, ({ rule }) => rule);
  return (rule) => (isAuditable(rule) ? (byRule.get(rule) ?? []) : undefined);
}

function noteOnIgnore(ignore: Ignore, stacks: readonly Ruled[], hitsOf: HitsOf): string[] {
  const { rule, address, origin } = ignore;
  const lead = origin === IGNORE_FLAG ? origin : `${origin}: The ignore of`;
  const name = `${lead} ${rule}${address ? `@${address}` : ''}`;
  if (address !== undefined && stacks.every(({ stack }) => coveredBy(ignore, stack).length === 0))
    return [`${name} covers no resource.`];
  // A finding may name a whole block, of which the ignore names one instance.
  const isUsed = hitsOf(rule)?.some(
    (hit) => covers(ignore, hit.address) || covers(hit, address ?? ''),
  );
  return isUsed === false ? [`${name} matches nothing.`] : [];
}

function notesOnMarkers(
  file: FileSyntax,
  ids: readonly string[],
  isStale: (marker: Marker) => boolean,
): string[] {
  const starts = new Set(file.body.blocks.map(({ start }) => start));
  const faultOf = (marker: Marker) => {
    if (!ids.includes(marker.rule)) return noSuchRule(marker.rule, ids);
    if (!starts.has(marker.above))
      return 'This ignore has no effect. Put it above a resource or a module block.';
    return isStale(marker) ? `The ignore of ${marker.rule} matches nothing.` : undefined;
  };
  return markersIn(file).flatMap((marker) => {
    const fault = faultOf(marker);
    return fault ? `${file.source.at(marker.start)}: ${fault}` : [];
  });
}

/** Those in the `"//"` of hand-written JSON. `SafeOrdering` audits the ones that it writes. */
function remarksIn(stacks: readonly Ruled[]): { block: Block; rule: string }[] {
  return stacks
    .filter(({ stack }) => !stack.isSynthesized)
    .flatMap(({ stack }) => resourcesOf(stack))
    .filter(({ declaration }) => declaration?.file.language === 'json')
    .flatMap((block) => Array.from(block.suppressions?.keys() ?? [], (rule) => ({ block, rule })))
    .filter(({ block, rule }) => !block.caller?.suppressions?.has(rule));
}

function markersOn(block: Block | undefined): Marker[] {
  return lineageOf(block).flatMap(({ declaration }) =>
    declaration ? markersAbove(declaration.file, declaration.start) : [],
  );
}
