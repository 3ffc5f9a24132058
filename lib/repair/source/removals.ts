// What an earlier repair wrote and must now go.
import { isAnchor } from '../anchor-shapes';
import { hazardOf } from '../../hazards/compile';
import type { Hazard, Selection } from '../../hazards/hazard';
import type { Rule } from '../../hazards/rule';
import { groupBy } from '../../terraform/collections';
import type { Block } from '../../terraform/estate';
import type { FileSyntax } from '../../terraform/syntax/tree';
import { type Callers, keyOf, type Root } from './callers';
import type { Removal } from './edit';
import { edgesAt, membersAt, siteOf } from './sites';

export interface RemovalOptions {
  readonly rules: readonly Rule[];
  /** Whether anchors that have lost all their members go too. */
  readonly addsAnchors: boolean;
  readonly mayEdit: (file: FileSyntax) => boolean;
  /** Other files of the module may exist, so what is not declared need not be gone. */
  readonly isPartial?: boolean;
}

const RESOURCE = /^(?!(?:var|local|module|data|ephemeral|resource)\.)([^.]+)\.[^.]+$/;

export function removalsFor(
  roots: readonly Root[],
  callers: Callers,
  options: RemovalOptions,
): Removal[] {
  const isGone = (from: Block, address: string) =>
    !options.isPartial &&
    callers.of(from).every(({ estate, block }) => !estate.blocks.has(block.module + address));
  const removals = new Map<string, Removal>();

  for (const root of roots) {
    const doomed = doomedAnchors(root, options, isGone);
    for (const block of root.estate.blocks.values()) {
      const site = siteOf(block);
      if (!site) continue;
      if (doomed.has(block.address)) removals.set(keyOf(block), { kind: 'stale-anchor', ...site });
      for (const { entry, to } of doomed.has(block.address) ? [] : edgesAt(site)) {
        if (
          doomed.has(block.module + to) ||
          (isGone(block, to) && isOurs(block, to, options.rules))
        )
          removals.set(`${keyOf(block)} ${entry.start}`, {
            kind: 'stale-edge',
            ...site,
            entry,
            to,
          });
      }
    }
  }
  return [...removals.values()];
}

/** Those that a data source observes or that have no member left, if all that names them can go too. */
function doomedAnchors(
  { estate, plan }: Root,
  { addsAnchors, mayEdit }: RemovalOptions,
  isGone: (from: Block, address: string) => boolean,
): Set<string> {
  const blocks = [...estate.blocks.values()];
  const users = groupBy(
    blocks.flatMap((user) =>
      user.kind === 'module' ? [] : user.dependencies.filter(isAnchor).map((of) => ({ user, of })),
    ),
    ({ of }) => of,
  );
  const doomed = blocks.filter((anchor) => {
    const site = isAnchor(anchor.address) && anchor.kind === 'resource' && siteOf(anchor);
    if (!site || !mayEdit(site.file)) return false;
    const own = users.get(anchor.address) ?? [];
    if (!plan.harmfulAnchors.includes(anchor.address))
      return addsAnchors && own.length === 0 && membersAt(site).every((m) => isGone(anchor, m));
    return own.every(({ user }) => {
      const file = siteOf(user)?.file;
      return file && mayEdit(file) && user.dependsOn.includes(anchor.address);
    });
  });
  return new Set(doomed.map(({ address }) => address));
}

/** Whether a rule asks for edges like this one. Any other is the user's, and stays for them to mend. */
function isOurs(from: Block, to: string, rules: readonly Rule[]): boolean {
  const type = RESOURCE.exec(to)?.[1];
  if (type === undefined || (from.kind !== 'resource' && from.kind !== 'output')) return false;
  if (isAnchor(from.address) || isAnchor(to)) return true;
  const has = ({ types }: Selection, name: string) => types.includes(name) || types.includes('*');
  return rules
    .map(hazardOf)
    .flatMap(directionsOf)
    .some(([later, earlier]) =>
      from.kind === 'output'
        ? earlier.types.includes(type)
        : has(later, from.type) && has(earlier, type),
    );
}

function directionsOf({ queues, orders }: Hazard): (readonly [Selection, Selection])[] {
  return [
    ...queues.map(({ members }) => [members, members] as const),
    ...orders.flatMap(({ dependents, prerequisites, firmness }) => [
      [dependents, prerequisites] as const,
      ...(firmness === 'either-way' ? [[prerequisites, dependents] as const] : []),
    ]),
  ];
}
