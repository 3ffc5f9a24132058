import type { TerraformProvider, TerraformResource } from 'cdktf';
import { Construct } from 'constructs';
import { FallbackTask } from '../../fallback/fallback-task';
import { warnOfSettingsOnlyInProvider } from '../../fallback/provider-settings';
import { evaluated, expression } from '../../fallback/terraform-text';
import { addressOf } from '../../ordering/stack-reader';
import { hasCreateBeforeDestroy } from '../shared/aks-cluster';
import { RunStamp } from '../shared/run-stamp';
import type { SetMember } from './pool';
import { ReplacementGuard } from './replacement-guard';

/** What the guards need to know of a set. */
export interface PoolSet {
  readonly owner: Construct;
  readonly name: string;
  readonly layout: string;
  readonly clusterId: string;
  readonly members: readonly SetMember[];
  readonly allowDowntime: boolean;
  readonly timeout: string;
  readonly provider?: TerraformProvider;
}

const ID = '@capacity';

const OTHER_WAYS = 'To accept a time without nodes, set allowDowntime for this apply.';

/** Keeps a set's nodes through a replacement of its pools, or stops the plan that would lose them. */
export class SetCapacity extends Construct {
  readonly guard: ReplacementGuard;
  /** New when the set comes to a cluster, or starts or stops having pools that can inherit a size. */
  private readonly arrived: RunStamp;
  private readonly heirs: readonly SetMember[];

  /** Takes the place of the one from an earlier synthesis. */
  static declare(set: PoolSet): SetCapacity {
    set.owner.node.tryRemoveChild(ID);
    return new SetCapacity(set);
  }

  private constructor(readonly set: PoolSet) {
    super(set.owner, ID);
    const { clusterId, layout, members, owner } = set;
    const pools = members.map(({ pool }) => pool);
    this.guard = new ReplacementGuard(this, 'pools', { clusterId, layout, pools });
    this.heirs = members.filter(
      ({ pool, hasLiveSize }) => hasLiveSize && hasCreateBeforeDestroy(pool),
    );
    this.arrived = new RunStamp(this, 'arrived', () => `${clusterId} ${this.heirs.length > 0}`);
    if (set.allowDowntime) return;

    const deletedFirst = pools.filter((pool) => !hasCreateBeforeDestroy(pool));
    const losesNodes =
      `${owner.node.path}: this plan would delete a pool before its replacement is up. ` +
      'Set createBeforeDestroy: true, on a pool that has no exact name and is not adopted. ' +
      `Or add a second set, apply, and then remove this one. ${OTHER_WAYS}`;
    if (deletedFirst.length === pools.length) {
      this.guard.refuse(losesNodes);
      return;
    }
    this.guard.refuse(
      `${owner.node.path}: this plan replaces a pool and keeps its name, so the new pool cannot ` +
        `come up beside the old one. Change the set's name in the same apply. ${OTHER_WAYS}`,
      members.map(({ givenName }) => givenName),
    );
    if (deletedFirst.length === 0) return;
    const props = { clusterId, layout, pools: deletedFirst };
    new ReplacementGuard(this, 'deleted-first', props).refuse(losesNodes);
  }

  /**
   * Declares the step that brings new pools to the size of the old ones, if any can need it.
   * @param declared all the cluster's pools in this stack
   * @param after what else writes to the cluster
   * @param isSuccessor gives a token for whether another pool left in the apply that brought one
   */
  keepSizes(
    declared: readonly TerraformResource[],
    after: readonly TerraformResource[],
    isSuccessor: (pool: TerraformResource) => string,
  ): TerraformResource[] {
    const { clusterId, name, provider, timeout } = this.set;
    const { arrived, guard, heirs } = this;
    const [first] = heirs;
    if (!first) return [];
    // A step that is declared later, as when autoScaling is turned on, has no old pool to look for.
    const isRecent = expression`timecmp(${guard.replaced.time}, ${arrived.time}) >= 0`;
    const isDue = expression`${guard.hasReplaced} || ${isSuccessor(first.pool)}`;
    warnOfSettingsOnlyInProvider(this.set.owner, provider);
    const step = new FallbackTask(this, 'size', {
      task: 'keep-pool-sizes',
      triggers: {
        cluster_id: evaluated(clusterId),
        replacement: guard.replaced.getStringAttribute('id'),
      },
      onCreate: {
        cluster_id: evaluated(clusterId),
        set_name: evaluated(name),
        pools: heirs.map(({ pool }) => pool.name),
        declared: declared.filter(isSingle).map((pool) => pool.getStringAttribute('name')),
        cause: expression`${guard.hasReplaced} ? "replacement" : "swap"`,
        timeout: evaluated(timeout),
      },
      onlyIf: expression`${isRecent} && ${isDue}`,
      azurerm: provider,
    });
    step.dependsOn = [...declared, ...after].map(addressOf);
    return [step];
  }
}

export function isSingle({ count, forEach }: TerraformResource): boolean {
  return count === undefined && forEach === undefined;
}
