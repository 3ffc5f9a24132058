import { type AksCluster, readIdleCluster, writable } from '../azure/aks';
import { converge } from '../azure/converge';
import { Refusal } from '../azure/refusals';
import { API_VERSIONS, parseResourceId, pathOf } from '../azure/resource-id';
import { hasSucceeded, ResourceManager } from '../azure/resource-manager';
import { Permanent } from '../errors';
import { durationInput, listInput, textInput } from '../inputs';
import { LOAD_BALANCER_ONLY, normalizeRanges, problemWithRanges } from '../ip-ranges';
import { print } from '../output';
import { Deadline } from '../retry';

/** Replaces the cluster's authorized ranges in one write, so the server is never open in between. */
export async function run(): Promise<void> {
  const cluster = parseResourceId(textInput('cluster_id'));
  const given = listInput('ranges');
  const isOpened = given.length === 0 && textInput('allow_empty', 'false') === 'true';
  const problem = isOpened ? undefined : problemWithRanges(given);
  if (problem) {
    throw new Permanent(problem, 'Correct the ranges and apply again. The cluster is unchanged.');
  }
  const deadline = new Deadline(durationInput('timeout'));
  const arm = new ResourceManager(cluster.subscription, deadline);
  const goal = {
    deadline,
    waitingFor: `cluster ${cluster.name} to take its authorized ranges`,
    remedy:
      'Apply again once the cluster is idle, or raise timeouts.create. Until then the API server ' +
      'keeps its earlier ranges, and a new cluster has none.',
  };

  const reconcile = `"az resource update --ids ${cluster.id}"`;
  let hasWritten = false;
  let lastState = '';
  let outbound: string[] | undefined;
  let ranges = normalizeRanges(given);
  await converge(arm, goal, async () => {
    const live = await readIdleCluster(arm, cluster);
    const { apiServerAccessProfile: profile, provisioningState } = live.properties;
    if (profile?.enablePrivateCluster) {
      throw new Permanent(
        `Cluster ${cluster.name} is private, and AKS has authorized ranges only for public ones.`,
        'Remove AksAuthorizedIpRanges from this cluster.',
      );
    }
    if (!isOpened && !given.includes(LOAD_BALANCER_ONLY)) {
      outbound ??= await outboundRangesOf(arm, live);
      ranges = normalizeRanges([...given, ...outbound]);
    }
    const matches = normalizeRanges(profile?.authorizedIPRanges ?? []).join() === ranges.join();
    if (matches) {
      lastState = provisioningState;
      // A write reconciles the whole cluster, and could resume an upgrade that somebody aborted.
      if (hasSucceeded(lastState) || !hasWritten) return undefined;
      if (/^Cancel/i.test(lastState)) {
        throw new Permanent(
          `The write to cluster ${cluster.name} was canceled, so its ranges may not be in force.`,
          `Find out why in its activity log. To resume it, run ${reconcile}.`,
        );
      }
    }
    hasWritten = true;
    const apiServerAccessProfile = { ...profile, authorizedIPRanges: ranges };
    return {
      method: 'PUT',
      path: pathOf(cluster.id, API_VERSIONS.aks),
      headers: live.eTag ? { 'if-match': live.eTag } : undefined,
      body: { ...writable(live), properties: { ...live.properties, apiServerAccessProfile } },
    };
  });
  const admitted = ranges.join(', ') || 'every address';
  print(
    hasSucceeded(lastState)
      ? `The API server of ${cluster.name} admits ${admitted}.`
      : `Warning: cluster ${cluster.name} lists ${admitted} and was left alone, but its ` +
          `last operation ended as ${lastState}. If that one was setting the ranges, they may not ` +
          `be in force: run ${reconcile}.`,
  );
}

interface PublicAddress {
  readonly properties?: { readonly ipAddress?: string; readonly ipPrefix?: string } | null;
}

/**
 * The IPv4 addresses of the cluster's load balancer or managed NAT gateway. AKS promises to admit
 * the former by itself only where the cluster is created with ranges.
 */
async function outboundRangesOf(arm: ResourceManager, cluster: AksCluster): Promise<string[]> {
  const { loadBalancerProfile, natGatewayProfile } = cluster.properties?.networkProfile ?? {};
  const exits = [loadBalancerProfile, natGatewayProfile].flatMap(
    (profile) => profile?.effectiveOutboundIPs ?? [],
  );
  const ranges: string[] = [];
  for (const { id } of exits) {
    try {
      const { properties } = await arm.read<PublicAddress>(pathOf(id, API_VERSIONS.network));
      const range = properties?.ipAddress ?? properties?.ipPrefix;
      if (range && !range.includes(':')) ranges.push(range);
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      // To stop here would leave a new cluster open.
      print(
        `Warning: the outbound address ${id} could not be read, so it is authorized only if ` +
          `egressAddresses lists it. ${error.message}`,
      );
    }
  }
  return ranges;
}
