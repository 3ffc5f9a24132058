// A check may call some of its pairs notes, such as those that time usually keeps in order.
import type { OrderCheck } from '../hazards/hazard';
import type { ParentGroup } from '../hazards/parents';
import type { Resource } from '../hazards/resource';
import { groupBy } from '../terraform/collections';
import type { Gap } from './gaps';
import type { OrderNeed } from './needs';
import type { Party } from './party';
import type { SidedMatch } from './requirements';

/** Splits each need into the one that is reported, and one of advice for each reason that there is. */
export function withNotedPairs(
  needs: readonly OrderNeed[],
  groups: readonly ParentGroup<SidedMatch>[],
): readonly OrderNeed[] {
  if (!needs.some(({ gaps }) => gaps.some(({ missing }) => missing.length > 0))) return needs;
  const resources = groups.flatMap(({ matches }) => matches.map(({ resource }) => resource));
  const byNode = new Map(resources.map((resource) => [resource.instance.node, resource]));
  return needs.flatMap(({ check, gaps, ...rest }) => {
    const parts = gaps.flatMap((gap) => partsOf(gap, check, ({ node }) => byNode.get(node)));
    return [...groupBy(parts, ({ note }) => note)].map(([note, some]) => ({
      ...rest,
      check: note === undefined ? check : { ...check, note, isAdvice: true },
      isAdvice: note !== undefined,
      gaps: some.map(({ gap }) => gap),
    }));
  });
}

function partsOf(
  gap: Gap,
  { noteOn, oneIsEnough }: OrderCheck,
  resourceOf: (party: Party) => Resource | undefined,
): { gap: Gap; note?: string }[] {
  // The dependents of one gap wait for the same things, so the first speaks for all.
  const dependent = gap.dependents[0] && resourceOf(gap.dependents[0]);
  const byNote = groupBy(gap.missing, (party) => {
    const prerequisite = resourceOf(party);
    return dependent && prerequisite && noteOn?.(dependent, prerequisite);
  });
  const note = [...byNote.keys()].find((each) => each !== undefined);
  if (note === undefined || oneIsEnough) return [{ gap, note }];
  return [...byNote].map(([each, missing]) => ({ gap: { ...gap, missing }, note: each }));
}
