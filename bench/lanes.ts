import { execFile } from 'node:child_process';
import { setTimeout as sleep } from 'node:timers/promises';
import { promisify } from 'node:util';
import { KubernetesClusterNodePool } from '@cdktf/provider-azurerm/lib/kubernetes-cluster-node-pool';
import { ProviderLanes, ZonalNodePoolSet } from 'cdktf-safe-order';
import { seedAksCluster, seedSubnet, startTestbed } from '../test/support';
import type { ArmStandIn } from '../test/support';
import { megabytes, progress, ratio, type Row } from './report';
import { spanOf } from './timeline';

const POOLS = ['a', 'b', 'c', 'd'];
const OPERATION_MS = 6_000;

/** The resident size of each azurerm process that Terraform has, once a pool is being created. */
async function providerSizes(arm: ArmStandIn): Promise<number[]> {
  while (arm.operations().length === 0) await sleep(100);
  await sleep(OPERATION_MS / 2);
  const { stdout } = await promisify(execFile)('ps', ['-eo', 'pid=,ppid=,rss=,args=']);
  const processes = stdout.split('\n').map((line) => line.trim().split(/\s+/));
  const engine = processes
    .filter(([, parent]) => parent === String(process.pid))
    .map(([pid]) => pid);
  return processes
    .filter(([, parent, , program]) => engine.includes(parent) && program.includes('azurerm'))
    .map(([, , kilobytes]) => Number(kilobytes) / 1024);
}

async function applied(onLanes: boolean) {
  progress(`Pools: ${onLanes ? 'on lanes' : 'by hand'}`);
  const { arm, workspace, close } = await startTestbed({ duration: OPERATION_MS });
  const cluster = seedAksCluster(arm, 'aks');
  const settings = { vmSize: 'Standard_D4s_v5', vnetSubnetId: seedSubnet(arm, 'net', 'nodes') };
  workspace.synth((stack, provider) => {
    const lanes = onLanes && new ProviderLanes(stack, 'lanes', { provider, count: POOLS.length });
    for (const name of POOLS) {
      if (lanes)
        new ZonalNodePoolSet(stack, name, { ...settings, cluster, name, zones: ['1'], lanes });
      else
        new KubernetesClusterNodePool(stack, name, {
          ...settings,
          name,
          kubernetesClusterId: cluster.id,
        });
    }
  });
  const [sizes] = await Promise.all([providerSizes(arm), workspace.apply()]).finally(close);
  return { span: spanOf({ operations: arm.operations() }), sizes };
}

export async function benchLanes(): Promise<Row[]> {
  const naive = await applied(false);
  const { span, sizes } = await applied(true);
  return [
    ratio('4 pools in one subnet: by hand / 4 lanes', [naive.span, span], { atLeast: 3.7 }),
    {
      work: '… resident memory of a lane',
      measured: megabytes(sizes.reduce((a, b) => a + b) / sizes.length),
    },
  ];
}
