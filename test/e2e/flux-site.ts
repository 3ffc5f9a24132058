import { extensionId, QUICK_RETRIES, seedAksCluster, testbed } from '../support/e2e';

export const PLATFORM = {
  namespace: 'flux-system',
  gitRepository: {
    url: 'https://git.example.com/platform',
    referenceType: 'branch',
    referenceValue: 'main',
  },
  kustomizations: [{ name: 'base' }],
};

/** A cluster that exists, and the ID that its Flux extension will have. */
export async function fluxSite() {
  const { arm, workspace } = await testbed({ duration: 200, env: QUICK_RETRIES });
  const cluster = seedAksCluster(arm, 'aks');
  return { arm, workspace, cluster, fluxId: extensionId(cluster.id, 'flux') };
}
