import { type TerraformProvider, type TerraformResource, TerraformStack } from 'cdktf';
import type { Construct } from 'constructs';
import { sortedBy } from '../terraform/collections';
import { laneAlias } from '../providers/azure/rules/aks-node-pools';
import { StackOrdering } from './stack-ordering';
import { addressOf } from './stack-reader';
import { spellingOf } from './token-resolver';

/** Deals resources out to provider aliases at synthesis, so that declaration order does not matter. */
export class LaneAssignment {
  private readonly lanes: TerraformProvider[] = [];
  private readonly members = new Map<TerraformResource, string>();

  constructor(private readonly owner: Construct) {
    StackOrdering.of(owner).beforeOrdering(() => {
      this.deal();
    });
  }

  addLane(declare: (alias: string) => TerraformProvider): TerraformProvider {
    // An alias cannot start with a digit.
    const prefix = TerraformStack.of(this.owner)
      .getLogicalId(this.owner.node)
      .replace(/^[\d-]/, '_$&');
    const lane = declare(laneAlias(prefix, this.lanes.length + 1));
    this.lanes.push(lane);
    return lane;
  }

  addMember(resource: TerraformResource, parentId: string): void {
    this.members.set(resource, parentId);
  }

  /** Members of one parent are dealt in a row, which spreads them evenly as well. */
  private deal(): void {
    const members = sortedBy(
      [...this.members].map(([resource, parentId]) => ({
        resource,
        rank: `${spellingOf(resource, parentId)} ${addressOf(resource)}`,
      })),
      ({ rank }) => rank,
    );
    for (const [index, { resource }] of members.entries()) {
      resource.provider = this.lanes[index % this.lanes.length];
    }
  }
}
