import { parseAddress } from '../../terraform/addresses';
import { append } from '../../terraform/collections';
import type { Block } from '../../terraform/estate';
import type { Expression, FileSyntax } from '../../terraform/syntax/tree';
import { isAnchor, roleOf, UPDATED } from '../../hazards/anchor-shapes';
import type { Anchor, TimeoutEdit } from '../edits';
import { isList } from '../lists';
import { isTofuFile } from '../tofu-files';
import { type Callers, edgesOf, type LocalEdge, type Root, type Use } from './callers';
import type { Addition, Site } from './edit';
import { type Handover, handoversIn } from './handovers';
import { edgesAt, membersAt, siteOf } from './sites';

export interface AdditionOptions {
  /** Whether to write anchors that the source lacks. Those that it has are kept up to date. */
  readonly addsAnchors: boolean;
  readonly mayEdit: (file: FileSyntax) => boolean;
  /** Whether a file that gains a `null_resource` must also require its provider. @default never */
  readonly requiresProvider?: (file: FileSyntax) => boolean;
}

type Tie = LocalEdge & Site;

/** Turns the proposals for blocks into edits of files, once for all callers of a module. */
export class Additions {
  /** Why some of the proposed edits are not written. */
  readonly obstacles = new Set<string>();
  private readonly edits = new Map<string, Addition>();
  private readonly objections: ReadonlyMap<string, string>;

  constructor(
    roots: readonly Root[],
    private readonly callers: Callers,
    private readonly options: AdditionOptions,
  ) {
    const handovers = handoversIn(roots, callers);
    this.objections = callers.objectionsTo([
      ...roots.flatMap(edgesOf),
      ...handovers.flatMap(({ edges }) => edges),
    ]);
    for (const root of roots) this.addToBlocks(root);
    for (const root of roots) this.addEdges(root);
    for (const handover of handovers) this.handOver(handover);
  }

  all(): Addition[] {
    return [...this.edits.values()];
  }

  private addToBlocks({ estate, proposal }: Root): void {
    const at = (address: string, add: (block: Block, site: Site) => void) => {
      const block = estate.blocks.get(address);
      const site = block && siteOf(block);
      if (site) add(block, site);
    };
    for (const timeout of proposal.timeouts)
      at(timeout.resource, this.setTimeout.bind(this, timeout));
    for (const { resource, argument } of proposal.locks)
      at(resource, this.lock.bind(this, argument));
    for (const anchor of proposal.anchors) at(anchor.address, this.updateAnchor.bind(this, anchor));
  }

  private setTimeout(
    { operation, duration, plansUpdate }: TimeoutEdit,
    block: Block,
    site: Site,
  ): void {
    const obstacle =
      plansUpdate && this.callers.noticeUpdateOf(block)
        ? 'that plans an update, which another caller of the module would notice'
        : obstacleToTimeout(block, site, operation);
    if (obstacle)
      this.decline(site, `Give ${block.address} ${duration} to ${operation}: ${obstacle}.`);
    else
      this.add(`${this.callers.keyOf(block)} ${operation}`, {
        kind: 'timeout',
        ...site,
        operation,
        duration,
      });
  }

  private lock(argument: string, block: Block, site: Site): void {
    const own = site.block.body.attributes.get(argument);
    const merged = block.declaration?.body.attributes;
    const isFree = own && own === merged?.get(argument) && isUnset(merged.get('locks')?.value);
    if (isFree && !this.callers.noticeUpdateOf(block))
      this.add(`${this.callers.keyOf(block)} locks`, { kind: 'lock', ...site, on: own.value });
    else this.decline(site, `Add the ${argument} of ${block.address} to its locks.`);
  }

  private updateAnchor(anchor: Anchor, block: Block, site: Site): void {
    // Callers that group the members differently would otherwise take turns to rewrite it.
    const members = new Set(anchor.value.members.split(','));
    const dropsOne = this.callers
      .of(block)
      .slice(1)
      .some(({ caller, block: { module } }) =>
        membersAt(site).some((old) => !members.has(old) && caller.blocks.has(module + old)),
      );
    if (!dropsOne)
      this.add(this.listingOf(anchor, { block }), { kind: 'anchor-update', ...site, anchor });
  }

  private addEdges(root: Root): void {
    const { blocks } = root.estate;
    const ties = new Map<string, Tie[]>();
    for (const edge of edgesOf(root)) {
      const { from, to, use } = edge;
      const site = siteOf(use.block);
      const unwritten = [from, to].find(
        (end) => (isAnchor(end) || isList(end)) && !blocks.has(use.block.module + end),
      );
      if (!site || (unwritten && isAnchor(unwritten) && !this.options.addsAnchors)) continue;
      const objection = this.objectionTo([edge], site);
      if (objection) this.decline(site, `${from} was not made to wait for ${to}: ${objection}`);
      else if (unwritten) append(ties, use.block.module + unwritten, { ...edge, ...site });
      else this.addEdge(edge, site);
    }
    for (const anchor of root.proposal.anchors)
      this.addAnchor(anchor, ties.get(anchor.address) ?? []);
    for (const [address, own] of ties) if (isList(address)) this.addList(address, own);
  }

  private objectionTo(edges: readonly LocalEdge[], site: Site): string | undefined {
    if (!takesEdges(site)) return 'its depends_on is not a list.';
    return edges.map((edge) => this.objections.get(this.callers.idOf(edge))).find(Boolean);
  }

  private handOver({ waiter, from, target, edits, edges }: Handover): void {
    const objection =
      edits.size > 0
        ? this.objectionTo(edges, waiter)
        : 'the variable that would carry the edge is taken.';
    if (objection) {
      this.decline(waiter, `${from} was not made to wait for ${target}: ${objection}`);
      return;
    }
    // An argument without its variable is an error. Edits that may not be made still name their files.
    const refused = [...edits].filter(([, { file }]) => !this.options.mayEdit(file));
    for (const [id, edit] of refused.length > 0 ? refused : edits) this.add(id, edit);
  }

  /** It goes into the file of a block that waits for it, and into a `.tf` file if there is one. */
  private addList(address: string, ties: readonly Tie[]): void {
    const waiters = ties.filter(({ to }) => isList(to));
    const editable = waiters.filter(
      ({ file }) => file.language === 'hcl' && this.options.mayEdit(file),
    );
    const home = editable.find(({ file }) => !isTofuFile(file)) ?? editable[0] ?? waiters[0];
    const edges = ties.filter(({ from }) => isList(from)).map(({ to }) => to);
    if (!home || edges.length === 0) return;
    const { name } = parseAddress(address);
    this.add(`${this.callers.folderOf(home.use.block)} ${name}`, {
      kind: 'list',
      file: home.file,
      name,
      edges,
    });
    for (const tie of waiters) this.addEdge(tie, tie);
  }

  private addEdge(edge: LocalEdge, { file, block }: Site): void {
    if (!edgesAt({ file, block }).some(({ to }) => to === edge.to))
      this.add(this.callers.idOf(edge), { kind: 'edge', file, block, to: edge.to });
  }

  /** It goes into the file of a member that it is tied to, and never where a `.tf` file would name a `.tofu` one. */
  private addAnchor(proposed: Anchor, ties: readonly Tie[]): void {
    const { mayEdit, requiresProvider } = this.options;
    const suitsEngines = ({ file }: Tie) =>
      isTofuFile(file) === (roleOf(proposed.address) === 'end');
    const suitable = ties.some(suitsEngines) ? ties.filter(suitsEngines) : ties;
    const home = suitable.find(({ file }) => mayEdit(file)) ?? suitable[0];
    if (!home || this.edits.has(this.listingOf(proposed, home.use))) return;

    // What was reviewed as a root module may be called from another, where create_before_destroy would spread.
    const anchor = this.callers.haveInModule(home.use.block)
      ? { ...proposed, ...UPDATED, movedFrom: undefined }
      : proposed;
    const { file } = home;
    this.add(this.listingOf(proposed, home.use), {
      kind: 'anchor',
      file,
      anchor,
      edges: ties.filter(({ from }) => isAnchor(from)).map(({ to }) => to),
      requiresProvider: anchor.type === 'null_resource' && requiresProvider?.(file) === true,
    });
    const to = `${anchor.type}.${anchor.name}`;
    for (const tie of ties) if (isAnchor(tie.to)) this.addEdge({ ...tie, to }, tie);
  }

  /** One anchor serves all callers whose queues have the same members. */
  private listingOf({ address, value }: Anchor, { block }: Pick<Use, 'block'>): string {
    return `${this.callers.folderOf(block)} ${roleOf(address) ?? ''} ${value.members}`;
  }

  private add(id: string, edit: Addition): void {
    if (!this.edits.has(id)) this.edits.set(id, edit);
  }

  private decline({ file, block }: Site, why: string): void {
    this.obstacles.add(`${file.source.at(block.start)}: ${why}`);
  }
}

function takesEdges({ file, block }: Site): boolean {
  const list = block.body.attributes.get('depends_on')?.value;
  return (
    !list || file.source.text[list.start] === '[' || (file.language === 'json' && isUnset(list))
  );
}

function obstacleToTimeout(block: Block, site: Site, operation: string): string | undefined {
  const own = site.block.body;
  const merged = block.declaration?.body ?? own;
  const attribute = merged.attributes.get('timeouts');
  const nested = merged.blocks.find(
    ({ type, labels }) => (type === 'dynamic' ? labels[0] : type) === 'timeouts',
  );
  if (attribute !== own.attributes.get('timeouts') || (nested && !own.blocks.includes(nested)))
    return 'an override file sets its timeouts';
  if (nested?.type === 'dynamic') return 'its timeouts are a dynamic block';
  if (attribute && site.file.language === 'hcl') return 'its timeouts are an expression';

  const [object] = attribute?.value.kind === 'tuple' ? attribute.value.items : [attribute?.value];
  const value =
    object?.kind === 'object'
      ? object.items.find(({ key }) => key.kind === 'literal' && key.value === operation)?.value
      : (object ?? nested?.body.attributes.get(operation)?.value);
  return isUnset(value) ? undefined : 'the expression that it has for that is null';
}

function isUnset(value: Expression | undefined): boolean {
  return value === undefined || (value.kind === 'literal' && value.value === null);
}
