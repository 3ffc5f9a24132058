import { extensionId, QUICK_RETRIES, seedAksCluster, testbed } from '../support/e2e';

/** A cluster that exists, and the ID that its Flux extension will have. */
export async function fluxSite() {
  const { arm, workspace } = await testbed({ duration: 200, env: QUICK_RETRIES });
  const cluster = seedAksCluster(arm, 'aks');
  return { arm, workspace, cluster, fluxId: extensionId(cluster.id, 'flux') };
}
