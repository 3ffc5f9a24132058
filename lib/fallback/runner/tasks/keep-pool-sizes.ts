import { readIdleCluster } from '../azure/aks';
import { converge } from '../azure/converge';
import { API_VERSIONS, parseResourceId, pathOf, type ResourceId } from '../azure/resource-id';
import { hasSucceeded, ResourceManager } from '../azure/resource-manager';
import { Transient } from '../errors';
import { durationInput, listInput, textInput } from '../inputs';
import { print } from '../output';
import { type AgentPool, inheritedSizes } from '../pool-sizes';
import { Deadline, type Goal, retry } from '../retry';

/** Grows a set's new pools to the size of those that they replace, which Terraform deletes next. */
export async function run(): Promise<void> {
  const cluster = parseResourceId(textInput('cluster_id'));
  const set = {
    name: textInput('set_name'),
    pools: listInput('pools'),
    declared: listInput('declared'),
    isSwap: textInput('cause') === 'swap',
  };
  const deadline = new Deadline(durationInput('timeout'));
  const arm = new ResourceManager(cluster.subscription, deadline);
  const goal = {
    deadline,
    waitingFor: `the new pools of ${set.name} to reach the size of the old ones`,
    remedy: 'Apply again, or raise timeouts.create. The old pools stay until this step succeeds.',
  };

  let live: AgentPool[] = [];
  await retry(goal, async () => {
    live = await arm.list(pathOf(`${cluster.id}/agentPools`, API_VERSIONS.aks));
    const missing = set.pools.find((name) => !live.some((pool) => pool.name === name));
    if (missing) throw new Transient(`Azure does not list the pool ${missing} yet.`);
    if (!live.every(({ properties }) => properties))
      throw new Transient('Azure listed a pool without its size.');
  });
  for (const { pool, size, from } of inheritedSizes(set, live)) {
    await grow(arm, goal, cluster, pool, size);
    print(`Pool ${pool.name} has ${size} nodes or more, to take over from ${from.join(', ')}.`);
  }
}

/** AKS takes a count only while the autoscaler is off. If this is killed, the next apply turns it on. */
async function grow(
  arm: ResourceManager,
  goal: Goal,
  cluster: ResourceId,
  pool: AgentPool,
  size: number,
): Promise<void> {
  const { enableAutoScaling, minCount, maxCount } = pool.properties ?? {};
  const path = pathOf(`${cluster.id}/agentPools/${pool.name}`, API_VERSIONS.aks);
  await converge(arm, goal, async () => {
    await readIdleCluster(arm, cluster);
    const { properties } = await arm.read<AgentPool>(path);
    if (!properties?.provisioningState) throw new Transient('Azure answered without the pool.');
    const write = (changes: object) => ({
      method: 'PUT' as const,
      path,
      body: { properties: { ...properties, ...changes } },
    });
    const count = properties.count ?? 0;
    if (count < size || !hasSucceeded(properties.provisioningState)) {
      const fixed = { enableAutoScaling: false, minCount: undefined, maxCount: undefined };
      return write({ ...fixed, count: Math.max(count, size) });
    }
    return enableAutoScaling && !properties.enableAutoScaling
      ? write({ enableAutoScaling, minCount, maxCount })
      : undefined;
  });
}
