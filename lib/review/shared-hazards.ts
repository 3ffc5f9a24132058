import { dirname, resolve } from 'node:path';
import { blockAddressOf, moduleInstanceOf, parseAddress } from '../terraform/addresses';
import { append, groupBy, sortedUnique } from '../terraform/collections';
import type { PlacedFinding } from './places';

const MANY_ALIKE = 5;

/** The call that is reported for a hazard at some lines. */
interface Owner {
  readonly caller: string;
  readonly lines: ReadonlySet<string>;
  readonly stacks: string[];
}

/**
 * One missing edge is one finding, however many calls, root modules, units and environments
 * use its module. The first call that has it is reported, with the stacks of the rest.
 */
export function onceForEachModule(findings: readonly PlacedFinding[]): PlacedFinding[] {
  const owners = new Map<string, Owner[]>();
  const widestFirst = findings
    .map((finding) => ({ finding, lines: sortedUnique(linesOf(finding.places)) }))
    .sort((a, b) => b.lines.length - a.lines.length);
  return widestFirst.flatMap(({ finding, lines }) => {
    const { rule, severity, resources, places, stacks, repairable, covered } = finding;
    if (places.length === 0 || stacks.length > 1) return finding;
    const spansModules = new Set(resources.map(moduleInstanceOf)).size > 1;
    const hazard = [
      rule,
      severity,
      repairable,
      covered,
      // A cure by hand goes into the calls, so it is one only where they are the same too.
      ...(spansModules && !repairable ? sortedUnique(resources.map(blockAddressOf)) : []),
    ].join();
    const caller = String([
      stacks,
      sortedUnique(places.map(({ calls }) => calls?.at(-1)?.address ?? '')),
    ]);
    // A caller that switches some of the resources off is served by the edits for one that does not.
    const covers = (owner: Owner) =>
      (repairable || owner.lines.size === lines.length) &&
      lines.every((line) => owner.lines.has(line));
    let owner = owners.get(`${hazard} ${lines[0] ?? ''}`)?.find(covers);
    if (!owner) {
      owner = { caller, lines: new Set(lines), stacks: [] };
      for (const line of lines) append(owners, `${hazard} ${line}`, owner);
    }
    owner.stacks.push(...stacks.filter((stack) => !owner.stacks.includes(stack)));
    return owner.caller === caller ? { ...finding, stacks: owner.stacks } : [];
  });
}

/**
 * The same within one root module, whose loops and calls repeat a missing edge for each instance.
 * Generated code repeats one for each block, and those are folded too where they are many.
 */
export function onceForEachEdit(findings: readonly PlacedFinding[]): PlacedFinding[] {
  const byLines = folded(findings, 2, ({ places }) => linesOf(places));
  return folded(byLines, MANY_ALIKE, ({ places }) =>
    places.map(({ file, address }) => `${dirname(resolve(file))} ${parseAddress(address).type}`),
  );
}

/** The first of those that are alike gives the words, and names the resources of all. */
function folded(
  findings: readonly PlacedFinding[],
  least: number,
  likenessOf: (finding: PlacedFinding) => string[],
): PlacedFinding[] {
  const keyOf = (finding: PlacedFinding) => {
    const { rule, severity, stacks, places, repairable, covered } = finding;
    // What no edit cures is a matter of each parent.
    if (!repairable || places.length === 0) return finding;
    return String([rule, severity, covered, stacks, sortedUnique(likenessOf(finding))]);
  };
  return [...groupBy(findings, keyOf).values()].flatMap((alike) => {
    const [first] = alike;
    if (!first || alike.length < least) return alike;
    const places = alike.flatMap((each) => each.places);
    return {
      ...first,
      message: `${first.message} The same holds for ${alike.length - 1} more like it.`,
      resources: [...new Set(alike.flatMap(({ resources }) => resources))],
      places: [...new Map(places.map((place) => [place.address, place])).values()],
    };
  });
}

function linesOf(places: PlacedFinding['places']): string[] {
  return places.map(({ file, line }) => `${resolve(file)}:${line}`);
}
