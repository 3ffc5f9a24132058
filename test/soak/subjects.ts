// Turns the members of a scenario into the library's constructs, and reads them back from Azure.
import { join } from 'node:path';
import type { TerraformStack } from 'cdktf';
import { KustoManagedEndpointSet, ZonalNodePoolSet } from '../../lib';
import {
  aksClusterId,
  declareAksCluster,
  declareKustoCluster,
  kustoClusterId,
  RESOURCE_GROUP,
  resourceId,
  storageAccountId,
} from '../support';
import type { ArmStandIn } from '../support';
import type { Member, Step } from './scenarios';

export interface Subject {
  clusterId(name: string): string;
  /** Every address that it declares contains the cluster's name. */
  declare(stack: TerraformStack, cluster: string, step: Step): void;
  /** The `stamp` of each member that exists. */
  stamps(arm: ArmStandIn, cluster: string): string[];
}

/** Travels in an argument that is updated in place, and shows which version of a member exists. */
export const stamp = ({ key, generation, revision }: Member) => `${key}-${generation}-${revision}`;

export const endpoints: Subject = {
  clusterId: kustoClusterId,
  declare(stack, name, { members, declaresCluster }) {
    if (members.length === 0) return;
    const cluster = declaresCluster
      ? declareKustoCluster(stack, name)
      : { name, resourceGroupName: RESOURCE_GROUP };
    const set = new KustoManagedEndpointSet(stack, `${name}-set`, { cluster });
    for (const member of members) {
      const account = { id: storageAccountId(`account${member.key}${member.generation}`) };
      set.addStorageAccount(member.key, account, { requestMessage: stamp(member) });
    }
  },
  stamps: (arm, name) =>
    arm.store
      .list(`${kustoClusterId(name)}/managedPrivateEndpoints`)
      .map(({ properties }) => String(properties.requestMessage)),
};

/** As in the Kusto report: the instances of one module, with no order at all. */
export const moduleEndpoints: Subject = {
  ...endpoints,
  declare(stack, cluster, { members }) {
    const instances = members.map((member) => ({
      name: member.key,
      cluster,
      group: RESOURCE_GROUP,
      account: storageAccountId(`account${member.generation}`),
      message: stamp(member),
    }));
    stack.addOverride(`module.${cluster}`, {
      source: join(__dirname, 'endpoint-module'),
      for_each: `\${{ for each in ${JSON.stringify(instances)} : each.name => each }}`,
      endpoint: '${each.value}',
    });
  },
};

/** The pools have no subnet, since the provider's lock would hide some overlaps. */
export const pools: Subject = {
  clusterId: aksClusterId,
  declare(stack, name, { members, declaresCluster }) {
    const cluster = declaresCluster ? declareAksCluster(stack, name) : { id: aksClusterId(name) };
    for (const member of members) {
      new ZonalNodePoolSet(stack, `${name}-${member.key}`, {
        cluster,
        name: member.key,
        zones: ['1'],
        vmSize: 'Standard_D4s_v5',
        createBeforeDestroy: member.createBeforeDestroy,
        allowDowntime: !member.createBeforeDestroy,
        nodeCount: 1,
        nodeLabels: { stamp: stamp(member) },
        proximityPlacementGroupId: resourceId(
          'Microsoft.Compute/proximityPlacementGroups',
          `group${member.generation}`,
        ),
      });
    }
  },
  stamps: (arm, name) =>
    arm.store
      .list(`${aksClusterId(name)}/agentPools`)
      .flatMap(({ properties }) => (properties.nodeLabels as { stamp?: string })?.stamp ?? []),
};
