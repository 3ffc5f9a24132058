// No expression can see a resource that has left the code, but one can count. Each pool has a stamp,
// and so has each numbered place. A pool has left if a plan brings more pools than places.
import { TerraformIterator, type TerraformResource, TerraformStack } from 'cdktf';
import { Construct } from 'constructs';
import { evaluated, expression } from '../../fallback/terraform-text';
import { addressOf } from '../../ordering/stack-reader';
import { moveTargetsIn } from '../shared/moves';
import { RunStamp } from '../shared/run-stamp';

/** Tells when the pools of a cluster came, and whether another left in the same apply. */
export class Turnover extends Construct {
  private readonly arrivals: RunStamp;
  private readonly moved: readonly string[];

  constructor(
    scope: Construct,
    id: string,
    private readonly clusterId: string,
    private readonly pools: readonly TerraformResource[],
  ) {
    super(scope, id);
    this.moved = moveTargetsIn(TerraformStack.of(this), 'azurerm_kubernetes_cluster_node_pool');
    this.arrivals = this.stamp('arrivals');
    this.arrivals.forEach = TerraformIterator.fromList(pools.map(addressOf));
  }

  /** A token for when a pool came. A pool that was only moved has no such time. */
  arrivalOf(pool: TerraformResource): string {
    const address = addressOf(pool);
    return this.moved.includes(address)
      ? 'never'
      : evaluated(`\${${addressOf(this.arrivals)}["${address}"].input}`);
  }

  /**
   * Starts to count the pools of one kind.
   * @returns for the time of a plan, a token for whether a pool of that kind left in it
   */
  departures(kind: string, members: readonly TerraformResource[]): (time: string) => string {
    // The spare place tells a first apply from one that leaves no members.
    const places = this.stamp(`${kind}-places`);
    places.count = members.length + 1;
    const total = this.stamp(`${kind}-total`, members.length);
    return (time) => {
      const countAt = (times: string | string[]) =>
        expression`length([for each in ${times} : each if each == ${time}])`;
      const newMembers = countAt(members.map((pool) => this.arrivalOf(pool)));
      const newPlaces = countAt(evaluated(`\${${addressOf(places)}[*].input}`));
      return expression`${newMembers} > ${newPlaces} || (${total.time} == ${time} && ${newPlaces} == 0)`;
    };
  }

  /** It follows the pools, so it is still new after an apply that failed to create one. */
  private stamp(id: string, trigger = 0): RunStamp {
    const stamp = new RunStamp(this, id, () => `${this.clusterId} ${trigger}`);
    stamp.dependsOn = this.pools.map(addressOf);
    return stamp;
  }
}
