import { NullProvider } from '@cdktf/provider-null/lib/provider';
import { TerraformResource, TerraformStack } from 'cdktf';
import type { Construct } from 'constructs';
import type { Estate } from '../terraform/estate';
import { addedEdges } from '../repair/edits';
import { isList, type Json, objectsIn } from '../terraform/json';
import type { Anchor, Proposal, TimeoutEdit } from '../repair/edits';
import { parseAddress } from '../terraform/addresses';
import type { StackReading } from './stack-reader';

/** A resource whose binding has a `timeouts` block. */
interface WithTimeouts {
  readonly timeoutsInput?: Readonly<Record<string, string | undefined>>;
  putTimeouts(timeouts: object): void;
}

/** An anchor that was added to a stack, and the resources that it lists. */
export interface AnchoredQueue {
  readonly anchor: TerraformResource;
  readonly edit: Anchor;
  readonly members: readonly TerraformResource[];
}

/** Makes the edits of proposals in a stack, and takes them back before the stack is ordered again. */
export class StackWriter {
  readonly queues: AnchoredQueue[] = [];
  private readonly stack: TerraformStack;
  private readonly resources: StackReading['resources'];
  private readonly anchors = new Map<string, TerraformResource>();
  private readonly reversals: (() => void)[] = [];

  /** @param home holds what the writer declares, which goes when it is removed */
  constructor(
    private readonly home: Construct,
    private readonly reading: StackReading,
    private readonly estate: Estate,
  ) {
    this.resources = reading.resources;
    this.stack = TerraformStack.of(home);
  }

  write(proposal: Proposal): void {
    for (const anchor of proposal.anchors) this.addAnchor(anchor);
    for (const [address, edges] of addedEdges(proposal)) this.addEdges(address, edges);
    for (const timeout of proposal.timeouts) this.setTimeout(timeout);
    for (const { resource, argument } of proposal.locks)
      this.override(resource, 'locks', [this.argumentOf(resource, argument)]);
  }

  /** CDKTF refuses a resource whose provider has no construct. */
  provideForNullResources(): void {
    let isNeeded = this.anchors.size > 0;
    for (const { address, kind, type, module } of this.estate.blocks.values()) {
      if (kind === 'provider' && module === '' && parseAddress(address).name === 'null') return;
      isNeeded ||= type === 'null_resource' && module === '';
    }
    if (isNeeded) new NullProvider(this.home, 'null');
  }

  undo(): void {
    for (const reverse of this.reversals.splice(0).reverse()) reverse();
  }

  private addAnchor(anchor: Anchor): void {
    const { address, type, name, argument, value, createBeforeDestroy } = anchor;
    if (this.estate.blocks.has(address) || this.anchors.has(address)) return;
    const lifecycle = createBeforeDestroy ? { createBeforeDestroy } : undefined;
    const resource = new TerraformResource(this.home, name, {
      terraformResourceType: type,
      lifecycle,
    });
    resource.overrideLogicalId(name);
    resource.addOverride(argument, value);
    if (anchor.movedFrom !== undefined) resource.moveFromId(anchor.movedFrom);
    this.anchors.set(address, resource);
    const members = value.members.split(',').flatMap((each) => this.resources.get(each) ?? []);
    this.queues.push({ anchor: resource, edit: anchor, members });
  }

  private addEdges(address: string, edges: readonly string[]): void {
    const resource = this.anchors.get(address) ?? this.resources.get(address);
    if (!resource) {
      const own = this.argumentOf(address, 'depends_on');
      this.override(address, 'depends_on', [...(isList(own) ? own : []), ...edges], own);
      return;
    }
    const hadNone = resource.dependsOn === undefined;
    resource.dependsOn = [...(resource.dependsOn ?? []), ...edges];
    this.reversals.push(() => {
      const own = resource.dependsOn?.filter((entry) => !edges.includes(entry));
      resource.dependsOn = hadNone && own?.length === 0 ? undefined : own;
    });
  }

  private setTimeout({ resource: address, operation, duration }: TimeoutEdit): void {
    const resource = this.resources.get(address);
    if (!hasTimeouts(resource)) {
      this.override(address, `timeouts.${operation}`, duration);
      return;
    }
    // Unlike an override, this also renders as a block in HCL output.
    const put = (value?: string) => {
      resource.putTimeouts({ ...resource.timeoutsInput, [operation]: value });
    };
    put(duration);
    this.reversals.push(() => {
      if (resource.timeoutsInput?.[operation] === duration) put(undefined);
    });
  }

  private argumentOf(address: string, argument: string): Json | undefined {
    const { type, name } = parseAddress(address);
    return ['resource', type, name, argument]
      .reduce<readonly Json[]>(
        (values, key) =>
          objectsIn(values).flatMap((each) => (each[key] === undefined ? [] : [each[key]])),
        this.reading.documents,
      )
      .at(-1);
  }

  /** A resource that only a stack's override declares has no construct. */
  private override(address: string, path: string, value: unknown, previous?: unknown): void {
    const resource = this.resources.get(address);
    const set = (next: unknown) => {
      if (resource) resource.addOverride(path, next);
      else this.stack.addOverride(`resource.${address}.${path}`, next);
    };
    set(value);
    this.reversals.push(() => {
      set(previous);
    });
  }
}

function hasTimeouts(resource: object | undefined): resource is WithTimeouts {
  return resource !== undefined && 'putTimeouts' in resource;
}
