import { Resource as NullResource } from '@cdktf/provider-null/lib/resource';
import {
  dependable,
  type ITerraformDependable,
  type TerraformProvider,
  type TerraformResource,
  TerraformStack,
} from 'cdktf';
import { Construct } from 'constructs';
import { resourcesIn } from '../../ordering/stack-reader';
import { StackOrdering } from '../../ordering/stack-ordering';
import { Checks, type Timeouts } from './checks';
import { inheritProvider } from './cluster-provider';
import { type Lifecycle, lifecycleFrom } from './lifecycle';
import { followRenaming, type RenamingProps } from './renaming';

/** What every construct takes. */
export interface OrderedConstructProps extends RenamingProps {
  /**
   * What its resources wait for. An entry from another stack orders the two stacks.
   * @default only what they refer to
   */
  readonly dependsOn?: readonly ITerraformDependable[];
  /**
   * The provider configuration for its resources.
   * @default that of the cluster's resource or data source in this stack, or else the one without an alias
   */
  readonly provider?: TerraformProvider;
  /**
   * Each entry replaces one of the construct's timeouts.
   * @default those in the construct's description
   */
  readonly timeouts?: Timeouts;
  /**
   * Lifecycle settings, such as `preventDestroy`, for its pools, endpoints, extension, servers or
   * command. They add to the construct's own.
   * @default only the construct's own
   */
  readonly lifecycle?: Lifecycle;
}

/** A construct whose resources are ordered at synthesis, and that `dependsOn` can name. */
export abstract class OrderedConstruct extends Construct implements ITerraformDependable {
  /** @internal */
  protected readonly checks: Checks = new Checks(this);
  /** @internal The meta-arguments of every resource that the construct declares. */
  protected readonly meta: {
    dependsOn?: ITerraformDependable[];
    provider?: TerraformProvider;
    lifecycle?: Lifecycle;
  };
  private readonly tracked = new Set<TerraformResource>();
  private barrier?: NullResource;

  protected constructor(
    scope: Construct,
    id: string,
    props: OrderedConstructProps & { readonly cluster?: unknown },
    { findsClusterByName = false } = {},
  ) {
    super(scope, id);
    const stack = TerraformStack.of(this);
    const { cluster } = this.checks.required('props', props);
    const { provider = inheritProvider(this, cluster, findsClusterByName) } = props;
    if (provider && TerraformStack.of(provider) !== stack) {
      this.checks.fail('provider', provider, `Use a provider of the stack ${stack.node.path}.`);
    }
    const lifecycle = lifecycleFrom(this.checks, props.lifecycle);
    this.meta = { provider, lifecycle, dependsOn: this.withinStack(props.dependsOn) };
    followRenaming(this, this.checks, props);
    StackOrdering.of(this).activate();
  }

  /** Every resource that the construct has declared so far. */
  get resources(): readonly TerraformResource[] {
    return [...this.tracked];
  }

  /** What `dependsOn` reads. Waiting for it waits for all of `resources`, later additions included. */
  get fqn(): string {
    // One entry of depends_on is one address, so a null_resource stands for the set.
    if (!this.barrier) {
      this.barrier = new NullResource(this, '@ready');
      this.updateBarrier();
    }
    return this.barrier.fqn;
  }

  /** @internal Makes a resource part of the construct, and has the order of its parent enforced. */
  protected track<R extends TerraformResource>(resource: R): R {
    this.tracked.add(resource);
    this.barrier?.dependsOn?.push(dependable(resource));
    StackOrdering.of(this).claim(resource);
    return resource;
  }

  /** @internal Takes back a child, with all the resources in it. */
  protected discard(child: Construct): void {
    for (const resource of resourcesIn(child)) this.tracked.delete(resource);
    this.node.tryRemoveChild(child.node.id);
    this.updateBarrier();
  }

  /** @internal `depends_on` cannot cross stacks, so the other dependencies order the stacks. */
  protected withinStack(
    dependencies: readonly ITerraformDependable[] = [],
  ): ITerraformDependable[] | undefined {
    const stack = TerraformStack.of(this);
    const own = dependencies.filter((dependency) => {
      const home = Construct.isConstruct(dependency) ? TerraformStack.of(dependency) : stack;
      if (home !== stack) stack.addDependency(home);
      return home === stack;
    });
    return own.length > 0 ? own : undefined;
  }

  private updateBarrier(): void {
    if (!this.barrier) return;
    this.barrier.dependsOn = [...(this.meta.dependsOn ?? []), ...this.tracked].map(dependable);
  }
}
