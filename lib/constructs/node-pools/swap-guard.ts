import {
  TerraformDataSource,
  TerraformElement,
  TerraformResource,
  type TerraformStack,
} from 'cdktf';
import type { Construct } from 'constructs';
import { expression } from '../../fallback/terraform-text';
import { addressOf } from '../../ordering/stack-reader';
import { TokenResolver } from '../../ordering/token-resolver';
import { blockAddressOf } from '../../terraform/addresses';
import { objectsIn } from '../../terraform/json';

export interface SwapGuardProps {
  /** All the cluster's pools. */
  readonly pools: readonly TerraformResource[];
  /** Those that Terraform would delete before it creates any other. */
  readonly deletedFirst: readonly TerraformResource[];
  /** Those that must not arrive in the apply that removes one of `deletedFirst`. */
  readonly successors: readonly TerraformResource[];
}

/** It passes through `echo` in sh and in cmd, so it holds no character that either would act on. */
const REFUSAL =
  'echo Stopped before any pool was deleted: this apply would remove %s before it creates %s. ' +
  'Apply with both the old pools and the new, then remove the old ones. ' +
  'Or first apply the old code with createBeforeDestroy set to true, and then this change. ' +
  'If a set only has a new ID, give it renamedFrom. ' +
  'To accept a time without nodes, set allowDowntime on the new set. && exit 1';

/**
 * Stops an apply that removes one pool and adds another, before the first is deleted. No condition
 * can see a resource that has left the code. But this block stays, with an instance for each pool,
 * and an instance's destroy provisioner runs before its pool goes and knows the old list of pools.
 */
export class SwapGuard extends TerraformResource {
  private readonly values: Record<string, string>;

  constructor(scope: Construct, id: string, props: SwapGuardProps) {
    super(scope, id, { terraformResourceType: 'terraform_data' });
    const pools = props.pools.map(addressOf).sort();
    const moves = movesIn(this.cdktfStack, props.pools);
    const kept = [...pools, ...moves.map(({ from }) => from)];
    const arrivals = props.successors
      .map(addressOf)
      .filter((pool) => !moves.some(({ to }) => to === pool));
    const added = expression`setsubtract(${arrivals.sort()}, self.input)`;
    const refusal = expression`format(${REFUSAL}, each.key, join(", ", ${added}))`;

    this.dependsOn = pools;
    this.provisioners = [
      {
        type: 'local-exec',
        when: 'destroy',
        command: expression`contains(${kept}, each.key) || length(${added}) == 0 ? "exit 0" : ${refusal}`,
      },
    ];
    this.values = {
      for_each: expression`toset(${props.deletedFirst.map(addressOf).sort()})`,
      input: expression`tolist(${pools})`,
    };
  }

  protected override synthesizeAttributes(): Record<string, string> {
    return { ...this.values };
  }

  protected override synthesizeHclAttributes(): Record<string, string> {
    return { ...this.values };
  }

  /** CDKTF's empty `forEach` would delete the one above. */
  override get terraformMetaArguments(): Record<string, unknown> {
    return { dependsOn: this.dependsOn, provisioner: super.terraformMetaArguments.provisioner };
  }
}

/** The `moved` blocks that can concern these pools: ours, CDKTF's, and those of an override. */
function movesIn(stack: TerraformStack, pools: readonly TerraformResource[]) {
  const type = pools[0]?.terraformResourceType;
  const fragments = stack.node
    .findAll()
    .filter((node) => TerraformElement.isTerraformElement(node))
    .filter((element) =>
      TerraformResource.isTerraformResource(element)
        ? element.terraformResourceType === type
        : !TerraformDataSource.isTerraformDataSource(element),
    )
    .map((element): unknown => element.toTerraform());
  const blocks = [...fragments, Reflect.get(stack, 'rawOverrides') as unknown].flatMap(
    (fragment) => (fragment as { moved?: unknown }).moved ?? [],
  );
  return objectsIn(new TokenResolver(stack).resolve(blocks)).map(({ from, to }) => ({
    from: blockAddressOf(from as string),
    to: blockAddressOf(to as string),
  }));
}
