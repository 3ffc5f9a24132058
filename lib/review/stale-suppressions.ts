// A suppression that has outlived its hazard would hide the next one. It is a note and no error,
// since one command or one file of settings may serve several configurations.
import { covers, type Ignore } from '../hazards/suppressions';
import type { Block } from '../terraform/estate';
import { type Marker, markersAbove, markersIn } from '../terraform/suppressions';
import type { FileSyntax } from '../terraform/syntax/tree';
import type { Spared } from './driver';
import { coveredBy, IGNORE_FLAG, noSuchRule, ruleIdsIn } from './ignores';
import { lineageOf } from './places';
import { resourcesOf, type Subject } from './subjects';

export function notesOnStale(
  stacks: readonly Subject[],
  sparedBy: (rules: ReadonlySet<string>) => Spared,
): string[] {
  const ignores = [...new Set(stacks.flatMap((each) => each.ignores))];
  const files = [...new Set(stacks.flatMap(({ stack }) => stack.files))];
  const remarks = remarksIn(stacks);
  const rules = new Set(
    [...ignores, ...files.flatMap(markersIn), ...remarks].map(({ rule }) => rule),
  );
  if (rules.size === 0) return [];

  const spared = sparedBy(rules);
  const reported = new Map(
    [...rules].map((rule) => {
      const named = spared(rule);
      return [rule, named && new Set(named.map(({ block }) => block))];
    }),
  );
  const used = new Set(
    [...reported].flatMap(([rule, blocks]) =>
      [...(blocks ?? [])].flatMap(markersOn).filter((marker) => marker.rule === rule),
    ),
  );
  const isStale = (marker: Marker) => reported.get(marker.rule) !== undefined && !used.has(marker);
  const ids = ruleIdsIn(stacks);
  return [
    ...ignores.flatMap((ignore) => noteOnIgnore(ignore, stacks, spared)),
    ...files.flatMap((file) => notesOnMarkers(file, ids, isStale)),
    ...remarks
      .filter(({ rule, block }) => reported.get(rule)?.has(block) === false)
      .map(({ rule, block }) => `The suppression of ${rule} on ${block.address} matches nothing.`),
  ];
}

function noteOnIgnore(ignore: Ignore, stacks: readonly Subject[], spared: Spared): string[] {
  const { rule, address, origin } = ignore;
  const lead = origin === IGNORE_FLAG ? origin : `${origin}: The ignore of`;
  const name = `${lead} ${rule}${address ? `@${address}` : ''}`;
  if (address !== undefined && stacks.every(({ stack }) => coveredBy(ignore, stack).length === 0))
    return [`${name} covers no resource.`];
  // A finding may name a whole block, of which the ignore names one instance.
  const isUsed = spared(rule)?.some(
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
function remarksIn(stacks: readonly Subject[]): { block: Block; rule: string }[] {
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
