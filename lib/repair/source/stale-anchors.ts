import { groupBy } from '../../terraform/collections';
import type { FileSyntax } from '../../terraform/syntax/tree';
import { isAnchor } from '../../hazards/anchor-shapes';
import { spreadingAnchor } from '../../hazards/structural-rules';
import type { Callers, Root } from './callers';
import type { Removal } from './edit';
import { edgesAt, membersAt, siteOf } from './sites';

interface Options {
  /** Whether anchors that have lost all their members go too. */
  readonly removesEmpty: boolean;
  /** Whether a new anchor takes the place of one that goes. */
  readonly addsAnchors: boolean;
  readonly mayEdit: (file: FileSyntax) => boolean;
}

/** Removes the anchors that do harm or have no member left, with the entries that name them. */
export function staleAnchors(
  roots: readonly Root[],
  callers: Callers,
  options: Options,
): Removal[] {
  const removals = new Map<string, Removal>();
  for (const root of roots) {
    const doomed = doomedAnchors(root, callers, options);
    for (const block of doomed.size > 0 ? root.estate.blocks.values() : []) {
      const site = siteOf(block);
      if (!site) continue;
      const key = callers.keyOf(block);
      if (doomed.has(block.address)) removals.set(key, { kind: 'stale-anchor', ...site });
      else
        for (const edge of edgesAt(site).filter(({ to }) => doomed.has(block.module + to)))
          removals.set(`${key} ${edge.entry.start}`, { kind: 'stale-edge', ...site, ...edge });
    }
  }
  return [...removals.values()];
}

/** An anchor stays if anything that names it cannot be edited. */
function doomedAnchors(
  { estate, proposal }: Root,
  callers: Callers,
  { removesEmpty, addsAnchors, mayEdit }: Options,
): Set<string> {
  const blocks = [...estate.blocks.values()];
  const anchors = blocks.filter(({ address, kind }) => kind === 'resource' && isAnchor(address));
  const users = groupBy(
    (anchors.length > 0 ? blocks : []).flatMap((user) =>
      user.kind === 'module' ? [] : user.dependencies.filter(isAnchor).map((of) => ({ user, of })),
    ),
    ({ of }) => of,
  );
  // The queue of a spreading anchor still needs one.
  const irreplaceable = proposal.findings.flatMap(({ rule, resources }) =>
    rule === spreadingAnchor.id && !addsAnchors ? resources : [],
  );
  const doomed = anchors.filter((anchor) => {
    const site = siteOf(anchor);
    if (!site || irreplaceable.includes(anchor.address)) return false;
    const own = users.get(anchor.address) ?? [];
    const isEmpty =
      own.length === 0 && membersAt(site).every((member) => callers.lack(anchor, member));
    if (!proposal.harmfulAnchors.includes(anchor.address) && !(removesEmpty && isEmpty))
      return false;
    return (
      mayEdit(site.file) &&
      own.every(({ user }) => {
        const file = siteOf(user)?.file;
        return file && mayEdit(file) && user.dependsOn.includes(anchor.address);
      })
    );
  });
  return new Set(doomed.map(({ address }) => address));
}
