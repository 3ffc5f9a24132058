import { KustoClusterManagedPrivateEndpoint } from '@cdktf/provider-azurerm/lib/kusto-cluster-managed-private-endpoint';
import type { TerraformStack } from 'cdktf';
import { type KustoClusterReference, KustoManagedEndpointSet } from 'cdktf-safe-order';
import { seedKustoCluster, startTestbed, storageAccountId, succeeded } from '../test/support';
import type { Testbed } from '../test/support';
import { progress, ratio, type Row, seconds } from './report';
import { type Run, spanOf } from './timeline';

const ACCOUNTS = ['raw', 'logs', 'exports', 'archive'];
/** Terraform's default. */
export const PARALLELISM = 10;
const OPERATION_MS = 3_000;

type Declare = (stack: TerraformStack, cluster: KustoClusterReference) => void;

export const byHand: Declare = (stack, { name: clusterName, resourceGroupName }) => {
  for (const name of ACCOUNTS) {
    new KustoClusterManagedPrivateEndpoint(stack, `${clusterName}-${name}`, {
      name,
      clusterName,
      resourceGroupName,
      privateLinkResourceId: storageAccountId(name),
      groupId: 'blob',
    });
  }
};

export const withLibrary: Declare = (stack, cluster) => {
  const set = new KustoManagedEndpointSet(stack, cluster.name, { cluster });
  for (const name of ACCOUNTS) set.addStorageAccount(name, { id: storageAccountId(name) });
};

/** Hands `use` a stand-in with so many clusters, and a workspace that declares their endpoints. */
export async function onClusters<T>(
  count: number,
  declare: Declare,
  use: (testbed: Testbed) => Promise<T>,
): Promise<T> {
  const testbed = await startTestbed({ duration: OPERATION_MS });
  try {
    testbed.workspace.synth((stack) => {
      for (let n = 1; n <= count; n++) declare(stack, seedKustoCluster(testbed.arm, `cluster${n}`));
    });
    return await use(testbed);
  } finally {
    await testbed.close();
  }
}

function applied(
  title: string,
  count: number,
  declare: Declare,
  parallelism: number,
): Promise<Run> {
  progress(`Kusto: ${title}, ${count} × ${ACCOUNTS.length}`);
  return onClusters(count, declare, async ({ arm, workspace }) => {
    await workspace.apply({ parallelism });
    return { title, operations: arm.operations() };
  });
}

function rerunUntilItPasses() {
  progress('Kusto: by hand, rerun until it passes');
  return onClusters(8, byHand, async ({ arm, workspace }) => {
    let result = await workspace.tryApply({ parallelism: PARALLELISM });
    const first = { title: 'By hand', operations: arm.operations() };
    let applies = 1;
    for (; result.flat.includes('ServiceIsInMaintenance'); applies++) {
      result = await workspace.tryApply({ parallelism: PARALLELISM });
    }
    succeeded('apply', result);
    return { first, applies, span: spanOf({ operations: arm.operations() }) };
  });
}

export async function benchKusto(): Promise<{ rows: Row[]; runs: Run[] }> {
  const naive = await rerunUntilItPasses();
  const serial = await applied('By hand with -parallelism=1', 8, byHand, 1);
  const library = await applied('This library', 8, withLibrary, PARALLELISM);
  const alone = await applied('This library', 1, withLibrary, PARALLELISM);
  const refused = ({ operations }: Run) => operations.filter(({ error }) => error).length;
  const rows = [
    {
      work: '8 Kusto clusters × 4 endpoints: conflicts',
      measured: `${refused(library)}; by hand ${refused(naive.first)}`,
      target: '0',
      isMet: refused(library) === 0,
    },
    ratio('… `-parallelism=1` / library', [spanOf(serial), spanOf(library)], { atLeast: 7 }),
    ratio('… library / one cluster alone', [spanOf(library), spanOf(alone)], { atMost: 1.1 }),
    {
      work: '… by hand, rerun until it passes',
      measured: `${naive.applies} applies, ${seconds(naive.span)}`,
    },
  ];
  return { rows, runs: [naive.first, serial, library] };
}
