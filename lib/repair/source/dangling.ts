// `depends_on` entries that name something which is not declared. The name may be a typing error,
// so an entry stays for Terraform to report unless the source shows what became of its target.
import { blockAddressOf, callAddressOf, callsLeadingTo } from '../../terraform/addresses';
import { append } from '../../terraform/collections';
import type { Block } from '../../terraform/estate';
import { blocksIn } from '../../terraform/modules/module';
import { asReference } from '../../terraform/syntax/references';
import type { Expression, FileSyntax, Span } from '../../terraform/syntax/tree';
import { isAnchor } from '../../hazards/anchor-shapes';
import type { Callers, Root } from './callers';
import type { Removal, Renaming, Site } from './edit';
import { edgesAt, localAddressOf, membersAt, siteOf } from './sites';

export interface Dangling {
  /** The same from one pass to the next. */
  readonly id: string;
  readonly root: Root;
  readonly holder: Block;
  readonly site: Site;
  readonly entry: Span;
  readonly to: string;
}

export function danglingIn(roots: readonly Root[], callers: Callers): Dangling[] {
  const found = new Map<string, Dangling>();
  for (const root of roots) {
    const { blocks } = root.estate;
    for (const block of blocks.values()) {
      if (block.dependsOn.every((address) => blocks.has(address))) continue;
      // A call's depends_on is kept by the block that starts it.
      const holder =
        block.kind === 'module-start' ? blocks.get(callAddressOf(block.address)) : block;
      const site = holder && siteOf(holder);
      if (!site) continue;
      for (const { entry, to } of edgesAt(site)) {
        if (!block.dependsOn.includes(holder.module + to) || !callers.lack(holder, to)) continue;
        const id = `${callers.keyOf(holder)} ${to}`;
        found.set(`${id} ${entry.start}`, { id, root, holder, site, entry, to });
      }
    }
  }
  return [...found.values()];
}

/** Whether it surely was a link in a queue: it names an anchor, or an anchor lists both its ends. */
export function wasLink({ root, holder, to }: Dangling): boolean {
  if (isAnchor(to) || isAnchor(holder.address)) return true;
  return [...root.estate.blocks.values()].some((block) => {
    const site = block.module === holder.module && isAnchor(block.address) && siteOf(block);
    return site && [to, localAddressOf(holder)].every((end) => membersAt(site).includes(end));
  });
}

/** While its queue is not in order again, the entry is the only record of the order that it had. */
export function isStillNeeded({ root, holder }: Dangling): boolean {
  return root.proposal.findings.some(
    ({ resources, covered }) =>
      !covered && resources.some((each) => blockAddressOf(each) === holder.address),
  );
}

export function removalOf({ site, entry, to }: Dangling): Removal {
  return { kind: 'stale-edge', ...site, entry, to };
}

/**
 * Points an entry at where a `moved` block says that its target went.
 * @param files all those of the entry's module
 */
export function followMove(
  dangling: Dangling,
  files: readonly FileSyntax[],
  callers: Callers,
): Renaming | Removal | undefined {
  const { root, holder, site, entry } = dangling;
  const moves = movesIn(files);
  const reached = new Set([dangling.to]);
  for (const address of reached) for (const next of moves.get(address) ?? []) reached.add(next);
  const [target, other] = [...reached].filter((each) =>
    root.estate.blocks.has(holder.module + each),
  );
  if (target === undefined || other !== undefined) return undefined;

  // An entry cannot name a resource inside a module, only the whole call.
  const [call] = callsLeadingTo(target);
  const [from, to] = [localAddressOf(holder), call ?? target];
  const edge = { from, to, use: { caller: root.estate, block: holder } };
  if (call !== undefined && (holder.kind !== 'resource' || callers.objectionTo(edge)))
    return undefined;
  if (edgesAt(site).some((present) => present.to === to)) return removalOf(dangling);
  return { kind: 'moved-edge', ...site, entry, to };
}

/** By the old address of a block, its new ones. Its instances may have gone to several. */
function movesIn(files: readonly FileSyntax[]): Map<string, string[]> {
  const moves = new Map<string, string[]>();
  for (const { body } of files.flatMap((file) => blocksIn(file.body, 'moved'))) {
    const [from, to] = ['from', 'to'].map((name) => blockNamedBy(body.attributes.get(name)?.value));
    if (from && to) append(moves, from, to);
  }
  return moves;
}

/** JSON gives the address as a string. */
function blockNamedBy(expression: Expression | undefined): string | undefined {
  if (expression?.kind === 'literal') return blockAddressOf(String(expression.value));
  if (expression?.kind === 'index') return blockNamedBy(expression.target);
  if (expression?.kind !== 'attribute') return asReference(expression)?.join('.');
  const target = blockNamedBy(expression.target);
  return target && `${target}.${expression.name}`;
}
