import { Resource as NullResource } from '@cdktf/provider-null/lib/resource';
import {
  dependable,
  type ITerraformDependable,
  type TerraformProvider,
  type TerraformResource,
  TerraformStack,
} from 'cdktf';
import { Construct } from 'constructs';
import { StackOrdering } from '../../ordering/stack-ordering';
import { Checks, type Timeouts } from './checks';

/** What every construct takes. */
export interface OrderedConstructProps {
  /**
   * What its resources wait for. An entry from another stack orders the two stacks.
   * @default only what they refer to
   */
  readonly dependsOn?: readonly ITerraformDependable[];
  /**
   * The provider configuration for its resources.
   * @default the one without an alias
   */
  readonly provider?: TerraformProvider;
  /**
   * Each entry replaces one of the construct's timeouts.
   * @default those in the construct's description
   */
  readonly timeouts?: Timeouts;
}

/** A construct whose resources are ordered at synthesis, and that `dependsOn` can name. */
export abstract class OrderedConstruct extends Construct implements ITerraformDependable {
  /** @internal */
  protected readonly checks: Checks = new Checks(this);
  /** @internal The meta-arguments of every resource that the construct declares. */
  protected readonly meta: { dependsOn?: ITerraformDependable[]; provider?: TerraformProvider };
  private readonly tracked: TerraformResource[] = [];
  private barrier?: NullResource;

  protected constructor(scope: Construct, id: string, props: OrderedConstructProps) {
    super(scope, id);
    const { provider } = this.checks.required('props', props);
    const stack = TerraformStack.of(this);
    if (provider && TerraformStack.of(provider) !== stack) {
      this.checks.fail('provider', provider, `Use a provider of the stack ${stack.node.path}.`);
    }
    const dependsOn = (props.dependsOn ?? []).filter((dependency) => {
      const home = Construct.isConstruct(dependency) ? TerraformStack.of(dependency) : stack;
      if (home !== stack) stack.addDependency(home);
      return home === stack;
    });
    this.meta = { provider, dependsOn: dependsOn.length > 0 ? dependsOn : undefined };
    StackOrdering.of(this).activate();
  }

  /** Every resource that the construct has declared so far. */
  get resources(): readonly TerraformResource[] {
    return [...this.tracked];
  }

  /** What `dependsOn` reads. Waiting for it waits for all of `resources`, later additions included. */
  get fqn(): string {
    // One entry of depends_on is one address, so a null_resource stands for the set.
    this.barrier ??= new NullResource(this, '@ready', {
      dependsOn: [...(this.meta.dependsOn ?? []), ...this.tracked],
    });
    return this.barrier.fqn;
  }

  /** @internal Makes a resource part of the construct, and has the order of its parent enforced. */
  protected track<R extends TerraformResource>(resource: R): R {
    this.tracked.push(resource);
    this.barrier?.dependsOn?.push(dependable(resource));
    StackOrdering.of(this).claim(resource);
    return resource;
  }
}
