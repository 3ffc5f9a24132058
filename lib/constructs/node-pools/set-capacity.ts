import type { TerraformProvider, TerraformResource } from 'cdktf';
import { Construct } from 'constructs';
import { FallbackTask } from '../../fallback/fallback-task';
import { warnOfSettingsOnlyInProvider } from '../../fallback/provider-settings';
import {
  type Code,
  evaluated,
  exactText,
  expression,
  valueOf,
} from '../../fallback/terraform-text';
import { addressOf } from '../../ordering/stack-reader';
import { adopt } from '../shared/adoption';
import { hasCreateBeforeDestroy } from '../shared/aks-cluster';
import { type Condition, keepLifecycle } from '../shared/lifecycle';
import { RunStamp, SELF_IS_OLD } from '../shared/run-stamp';
import { KEEPS_NAME, LOSES_NODES } from './held-pool';
import type { SetMember } from './pool';
import { arrivalsOf, named, Stamps } from './stamps';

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

/** What a set needs to know of its cluster. */
export interface ClusterHistory {
  /** All the cluster's pools in this stack. */
  readonly pools: readonly TerraformResource[];
  arrivalOf(pool: TerraformResource): Code;
  hasPoolLeftAt(time: Code): Code;
}

const ID = '@capacity';

/** Keeps a set's nodes through a replacement of its pools, or stops the plan that would lose them. */
export class SetCapacity extends Construct {
  /** One for the set, one for the names that the code gives its pools, and one for each pool. */
  readonly stamps: Stamps;
  /** New when the set comes, and whenever a pool is replaced, for whatever reason the provider has. */
  private readonly replaced: RunStamp;
  /** The pools that come up beside their old ones, and whose size the code leaves open. */
  private readonly heirs: readonly SetMember[];

  /** Takes the place of the one from an earlier synthesis. */
  static declare(set: PoolSet): SetCapacity {
    set.owner.node.tryRemoveChild(ID);
    return new SetCapacity(set);
  }

  private constructor(readonly set: PoolSet) {
    super(set.owner, ID);
    const { allowDowntime, clusterId, layout, members } = set;
    const pools = members.map(({ pool }) => pool);
    const createdFirst = members.filter(({ pool }) => hasCreateBeforeDestroy(pool));
    for (const member of members) {
      const hold = createdFirst.includes(member) ? 'same-name' : 'deleted-first';
      member.hold = allowDowntime || member.hasSuffix ? undefined : hold;
    }
    this.heirs = createdFirst.filter(({ hasLiveSize }) => hasLiveSize);
    this.stamps = new Stamps(this, clusterId, pools, {
      ...arrivalsOf(['set', ...pools.map(({ node }) => node.id)]),
      // A size step that is declared later, as when autoScaling is turned on, must find this new.
      names: [this.heirs.length, ...members.map(({ givenName }) => evaluated(givenName))].join(' '),
    });
    this.replaced = new RunStamp(this, 'replaced', () => layout);
    keepLifecycle(this.replaced, {
      // Unlike a trigger's value, this does not fire for a pool that is added or was deleted by hand.
      replace_triggered_by: pools.map((pool) => `${addressOf(pool)}.id`),
      postcondition: allowDowntime ? [] : [this.refusal()],
    });
  }

  /** Whether this plan replaces a pool of a cluster that stays. */
  get isReplacing(): Code {
    return `${this.replaced.isNew} && !(${this.stamps.isNew('set')})`;
  }

  /**
   * Declares the step that brings new pools to the size of the old ones, if any can need it. It is
   * made anew whenever the pools' names change, and goes by the times of the stamps, so that it has
   * the same work when it is tried again.
   * @param after what else writes to the cluster
   */
  keepSizes(cluster: ClusterHistory, after: readonly TerraformResource[]): TerraformResource[] {
    const { clusterId, name, owner, provider, timeout } = this.set;
    const { heirs, replaced, stamps } = this;
    if (heirs.length === 0) return [];
    const time = stamps.timeOf('names');
    const isReplacement = [
      `${replaced.time} == ${time} && ${stamps.timeOf('set')} != ${time}`,
      ...this.watchSuffixes().map((stamp) => `${stamp.time} == ${time}`),
    ].join(' || ');
    const newNames = heirs.map(({ pool }) => {
      const isSuccessor = `${cluster.arrivalOf(pool)} == ${time} && ${cluster.hasPoolLeftAt(time)}`;
      return expression`${valueOf(`${isReplacement} || ${isSuccessor}`)} ? ${pool.name} : ""`;
    });
    const pools = named(this, 'heirs', expression`compact(${newNames})`);

    warnOfSettingsOnlyInProvider(owner, provider);
    const step = new FallbackTask(this, 'size', {
      task: 'keep-pool-sizes',
      triggers: { cluster_id: evaluated(clusterId), names_changed: valueOf(time) },
      onCreate: {
        cluster_id: evaluated(clusterId),
        set_name: evaluated(name),
        pools: valueOf(`jsonencode(${pools})`),
        declared: liveNamesOf(cluster.pools),
        cause: valueOf(`${isReplacement} ? "replacement" : "swap"`),
        timeout: evaluated(timeout),
      },
      onlyIf: valueOf(`length(${pools}) > 0`),
      azurerm: provider,
    });
    step.dependsOn = [...cluster.pools, ...after].map(addressOf);
    return [step];
  }

  /**
   * A stamp for a pool that is replaced under a new suffix. It is imported, and so exists before
   * its first plan: unlike `replaced`, it can tell a first apply from an upgrade that replaces pools.
   */
  private watchSuffixes(): RunStamp[] {
    const names = this.heirs
      .filter(({ hasSuffix }) => hasSuffix)
      .map(({ pool }) => `${addressOf(pool)}.name`);
    if (names.length === 0) return [];
    const stamp = new RunStamp(this, 'renamed');
    adopt(stamp, { importId: 'stamp' });
    keepLifecycle(stamp, { replace_triggered_by: names });
    return [stamp];
  }

  /** Stops a replacement, unless the new pool comes first and has a name of its own. */
  private refusal(): Condition {
    const { members, owner } = this.set;
    const deletesFirst = members.every(({ hold }) => hold === 'deleted-first');
    const isSafe = this.stamps.isNew(deletesFirst ? 'set' : 'names');
    return {
      condition: valueOf(`${SELF_IS_OLD} || ${isSafe}`),
      error_message: exactText(
        `${owner.node.path}: this plan ${deletesFirst ? LOSES_NODES : KEEPS_NAME}`,
      ),
    };
  }
}

/** Tokens for the names in Azure of those pools that have one instance. */
export function liveNamesOf(pools: readonly TerraformResource[]): string[] {
  return pools
    .filter(({ count, forEach }) => count === undefined && forEach === undefined)
    .map((pool) => pool.getStringAttribute('name'));
}
