import type { Party } from '../analysis/party';
import { secondsOf } from '../analysis/timetable';
import type { Inventory } from '../hazards/inventory';
import { secondsToCreate } from '../providers/shared/create-times';
import { type BlockKind, callOf, callsLeadingTo, moduleInstanceOf } from '../terraform/addresses';
import { groupBy, sortedBy } from '../terraform/collections';
import type { DependencyGraph } from '../terraform/dependency-graph';
import type { Block } from '../terraform/estate';
import { memoized } from '../terraform/memoized';
import { referencesIn } from '../terraform/syntax/references';
import type { Edge } from './edits';
import { isTofuFile } from './tofu-files';

/** These only pass a value on. */
const CARRIERS: readonly BlockKind[] = ['local', 'variable', 'output'];
const IDENTIFIERS = new Set<unknown>(['id', 'name', 'arn', 'self_link']);

/** A wait for a whole module may take in resources that outlast the prerequisite by less than this. */
const TOLERATED_SECONDS = 60;

/**
 * The ways to make a resource wait for one in another module. None of them puts `depends_on` in a
 * `module` block, which would defer every read within it.
 */
export class Routes {
  private readonly reads = new Map<string, ReadonlySet<string>>();
  private readonly related = new Map<string, readonly string[]>();
  private outputs?: Map<string, Block[]>;
  /** By a module's call, all that it waits for which could outlast a prerequisite by too much. */
  private readonly slowBehind = memoized((call: string) =>
    this.graph.closure([call]).filter((each) => this.secondsAt(each) >= TOLERATED_SECONDS),
  );

  private readonly byBlock = memoized((type: string) =>
    groupBy(this.inventory?.resources(type) ?? [], ({ block }) => block.address),
  );

  constructor(
    private readonly blocks: ReadonlyMap<string, Block>,
    private readonly graph: DependencyGraph,
    private readonly inventory?: Inventory,
  ) {}

  /**
   * The best comes first:
   * 1. `depends_on` in an output that `later` reads. One edge then serves all its readers.
   * 2. `depends_on = [module.x]` in `later`, if its own module makes that call and nothing slow comes with it.
   * 3. `depends_on` in an output that `later` waits for by way of other resources.
   */
  between(later: Party, earlier: Party): Edge[] {
    const outputs = this.outputsRelatedTo(earlier.block);
    const onOutput = (resource: string) => ({ resource, waitsFor: earlier.block });
    const isRead = (output: string) => this.readBy(later.block).has(output);
    const call =
      earlier.home.startsWith(later.home) && !this.slowBystander(later, earlier)
        ? callAround(earlier, later)
        : undefined;
    return [
      ...outputs.filter(isRead).map(onOutput),
      ...(call === undefined ? [] : [{ resource: later.block, waitsFor: call }]),
      ...outputs
        .filter((each) => !isRead(each) && this.graph.path(later.block, each))
        .map(onOutput),
    ];
  }

  /**
   * The last resort, since it gives a module a new variable: `later` waits for that variable, and
   * the call sets it to `earlier`, or to the module that holds `earlier`.
   */
  throughVariable(later: Party, earlier: Party): Edge | undefined {
    const block = this.blocks.get(later.block);
    const call = block?.caller;
    const isInTfFile = (each?: Block) =>
      each?.declaration?.file.language === 'hcl' && !isTofuFile(each.declaration.file);
    if (!call || ![block, call].every(isInTfFile)) return undefined;
    const around = moduleInstanceOf(callOf(later.home));
    if (!earlier.home.startsWith(around) || earlier.home.startsWith(later.home)) return undefined;
    if (this.slowBystander(later, earlier)) return undefined;
    const waitsFor = callAround(earlier, later) ?? earlier.block;
    // Only an ephemeral variable takes a module that has an ephemeral output.
    const isEphemeral = ({ declaration }: Block) => declaration?.body.attributes.has('ephemeral');
    return this.outputsOf(`${waitsFor}.`).some(isEphemeral)
      ? undefined
      : { resource: later.block, waitsFor };
  }

  /** A much slower resource for which `later` would also wait, if it waited for the module around `earlier`. */
  slowBystander(later: Party, earlier: Party): string | undefined {
    const call = callAround(earlier, later);
    if (call === undefined) return undefined;
    const limit = this.secondsAt(earlier.block) + TOLERATED_SECONDS;
    const slow = this.slowBehind(call).filter((each) => this.secondsAt(each) >= limit);
    return [...this.graph.unreached([later.block, earlier.block], slow)].sort()[0];
  }

  private secondsAt(address: string): number {
    const block = this.blocks.get(address);
    // A pause is there to be waited for.
    if (block?.kind !== 'resource' || block.type === 'time_sleep') return 0;
    // The edge also holds in applies that create what this one does not.
    return (this.byBlock(block.type).get(address) ?? []).reduce(
      (most, resource) => Math.max(most, secondsOf(resource) ?? 0),
      secondsToCreate(block.type) ?? 0,
    );
  }

  private outputsOf(module: string): readonly Block[] {
    this.outputs ??= groupBy(
      [...this.blocks.values()].filter((block) => block.kind === 'output' && block.module !== ''),
      (output) => output.module,
    );
    return this.outputs.get(module) ?? [];
  }

  /**
   * The outputs that speak of what a resource is attached to, such as the ID of the zone that it
   * links. An edge on any other would hold up readers that have nothing to do with the resource.
   */
  private outputsRelatedTo(address: string): readonly string[] {
    let related = this.related.get(address);
    if (!related) {
      const nearest = this.nearestReadBy(address);
      const outputs = this.outputsOf(this.blocks.get(address)?.module ?? '').filter((output) =>
        nearest.some((each) => this.readBy(output.address).has(each)),
      );
      related = sortedBy(
        outputs,
        (output) => `${identifies(output) ? 0 : 1} ${output.address}`,
      ).map((output) => output.address);
      this.related.set(address, related);
    }
    return related;
  }

  /** Leaves out what it has in common with the resources that it reads, such as their resource group. */
  private nearestReadBy(address: string): string[] {
    const read = [...this.readBy(address)];
    const resources = read.filter((each) => this.blocks.get(each)?.type);
    return [...this.graph.unreached(resources, read)];
  }

  /** The blocks whose values a block uses, through any locals, variables and outputs. */
  private readBy(address: string): ReadonlySet<string> {
    const known = this.reads.get(address);
    if (known) return known;
    const read = new Set(this.referredToBy(address));
    for (const each of read) {
      const kind = this.blocks.get(each)?.kind;
      if (kind && CARRIERS.includes(kind))
        for (const next of this.referredToBy(each)) read.add(next);
    }
    this.reads.set(address, read);
    return read;
  }

  private referredToBy(address: string): string[] {
    const { dependencies = [], dependsOn = [] } = this.blocks.get(address) ?? {};
    return dependencies.filter((each) => {
      const kind = this.blocks.get(each)?.kind;
      return kind && kind !== 'provider' && kind !== 'module-start' && !dependsOn.includes(each);
    });
  }
}

/** The outermost call that holds one party and not the other. */
function callAround(inside: Party, outside: Party): string | undefined {
  const others = callsLeadingTo(outside.block);
  return callsLeadingTo(inside.block).find((call) => !others.includes(call));
}

function identifies({ declaration }: Block): boolean {
  const value = declaration?.body.attributes.get('value')?.value;
  return value !== undefined && referencesIn(value).some((steps) => IDENTIFIERS.has(steps.at(-1)));
}
