import { dependable } from 'cdktf';
import { ProviderLanes, ZonalNodePoolSet, type ZonalNodePoolSetProps } from '../../../lib';
import { aksClusterId, declareAksCluster, resourceId, seedSubnet, subnetId } from '../../support';
import { faultsAmong, type Site, type Subject } from './subject';

type Props = Omit<ZonalNodePoolSetProps, 'cluster' | 'lanes' | 'dependsOn'>;
type Set = { -readonly [Prop in keyof Props]: Props[Prop] } & {
  id: string;
  waitsFor?: string;
  isReversed?: boolean;
};

interface Code {
  /** The stack manages the cluster, which another value replaces. */
  dnsPrefix?: string;
  hasLanes?: boolean;
  /** The first set takes over a live pool of another name. */
  imports?: boolean;
  sets: Set[];
}

const BUSY_SIZE = 7;
const apps: Set = { id: 'apps', name: 'apps', zones: ['1', '2'], vmSize: 'Standard_D4s_v5' };
const autoscaled = { ...apps, autoScaling: { min: 0, max: 40 } };
const batch = {
  ...apps,
  id: 'batch',
  name: 'batch',
  zones: ['3'],
  nodeCount: 2,
  nodeLabels: { batch: 'yes' },
};
const legacyPoolId = (cluster: string) => `${aksClusterId(cluster)}/agentPools/legacy`;
const LEGACY_POOL = {
  vmSize: apps.vmSize,
  availabilityZones: ['1'],
  count: 3,
  mode: 'User',
  osType: 'Linux',
  osDiskType: 'Managed',
};
const createFirst = (set: Set) => ({ ...set, createBeforeDestroy: true });

/** Edits the first set. */
const set =
  (props: (step: number, old: Set) => Partial<Set>) =>
  ({ sets }: Code, step: number) =>
    void Object.assign(sets[0], props(step, sets[0]));
const toggle = (prop: keyof Set, on: unknown = true, off: unknown = undefined) =>
  set((_, old) => ({ [prop]: old[prop] === on ? off : on }));
const group = (type: string, step: number) =>
  resourceId(`Microsoft.Compute/${type}`, `group${step}`);

export const pools: Subject<Code> = {
  title: 'pools',
  starts: {
    'found cluster': { sets: [autoscaled] },
    'own cluster': { dnsPrefix: 'first', sets: [apps] },
    'create first': { dnsPrefix: 'first', sets: [createFirst(autoscaled), createFirst(batch)] },
    imported: { imports: true, sets: [autoscaled] },
    lanes: { hasLanes: true, sets: [autoscaled, batch] },
  },
  edits: {
    // These rotate a pool.
    vmSize: set((step) => ({ vmSize: `Standard_E${2 * step}s_v5` })),
    maxPods: set((step) => ({ maxPods: 30 + step })),
    osDiskSizeGb: set((step) => ({ osDiskSizeGb: 100 + step })),
    osDiskType: toggle('osDiskType', 'Ephemeral'),
    kubeletConfig: set((step) => ({ kubeletConfig: { imageGcHighThreshold: 70 + step } })),
    kubeletDiskType: toggle('kubeletDiskType', 'Temporary', 'OS'),
    linuxOsConfig: set((step) => ({ linuxOsConfig: { swapFileSizeMb: 1000 + step } })),
    fipsEnabled: toggle('fipsEnabled'),
    hostEncryptionEnabled: toggle('hostEncryptionEnabled'),
    nodePublicIpEnabled: toggle('nodePublicIpEnabled'),
    ultraSsdEnabled: toggle('ultraSsdEnabled'),
    snapshotId: set((step) => ({
      snapshotId: resourceId('Microsoft.ContainerService/snapshots', `s${step}`),
    })),
    vnetSubnetId: set(() => ({ vnetSubnetId: subnetId('net', 'nodes') })),
    podSubnetId: set(() => ({
      vnetSubnetId: subnetId('net', 'nodes'),
      podSubnetId: subnetId('net', 'pods'),
    })),
    // These replace it.
    osType: set((_, old) => ({
      osType: old.osType ? undefined : 'Windows',
      name: old.osType ? 'lin' : 'win',
      osSku: undefined,
      windowsProfile: undefined,
      linuxOsConfig: undefined,
      zoneOverrides: undefined,
    })),
    windowsProfile: set((step, old) =>
      old.osType ? { windowsProfile: { outboundNatEnabled: step % 2 === 0 } } : {},
    ),
    spotMaxPrice: set((step, old) => (old.priority ? { spotMaxPrice: step / 10 } : {})),
    evictionPolicy: set((_, old) => (old.priority ? { evictionPolicy: 'Deallocate' } : {})),
    nodePublicIpPrefixId: set((step) => ({
      nodePublicIpEnabled: true,
      nodePublicIpPrefixId: resourceId('Microsoft.Network/publicIPPrefixes', `prefix${step}`),
    })),
    'name, labels and taints': set((step) => ({
      name: `api${'klmnopqrstuvwxyz'[step]}`,
      nodeLabels: { role: `api${step}` },
      nodeTaints: [`api=${step}:NoSchedule`],
    })),
    'name and a replacement': set((step) => ({
      name: `ppg${'klmnopqrstuvwxyz'[step]}`,
      proximityPlacementGroupId: group('proximityPlacementGroups', 300 + step),
    })),
    name: set((step) => ({ name: `web${'klmnopqrstuvwxyz'[step]}` })),
    priority: set((_, old) => ({
      priority: old.priority ? undefined : 'Spot',
      upgradeSettings: undefined,
      spotMaxPrice: undefined,
      evictionPolicy: undefined,
    })),
    gpuInstance: toggle('gpuInstance', 'MIG1g'),
    gpuDriver: toggle('gpuDriver', 'Install'),
    hostGroupId: set((step) => ({ hostGroupId: group('hostGroups', step) })),
    capacityReservationGroupId: set((step) => ({
      capacityReservationGroupId: group('capacityReservationGroups', step),
    })),
    proximityPlacementGroupId: set((step) => ({
      proximityPlacementGroupId: group('proximityPlacementGroups', step),
    })),
    // These update it.
    nodeLabels: set((step) => ({ nodeLabels: { step: `${step}` } })),
    nodeTaints: set((step) => ({ nodeTaints: [`step=${step}:NoSchedule`] })),
    tags: set((step) => ({ tags: { step: `${step}` } })),
    mode: toggle('mode', 'System'),
    osSku: toggle('osSku', 'AzureLinux', 'Ubuntu'),
    orchestratorVersion: set(() => ({ orchestratorVersion: '1.33.2' })),
    scaleDownMode: toggle('scaleDownMode', 'Deallocate'),
    upgradeSettings: set((_, old) => ({
      upgradeSettings: {
        drainTimeoutInMinutes: old.upgradeSettings?.drainTimeoutInMinutes ? undefined : 20,
      },
    })),
    nodeCount: set((step) => ({ nodeCount: step })),
    autoScaling: set((_, old) => ({
      autoScaling: old.autoScaling ? undefined : { min: 0, max: 40 },
    })),
    // These are the set's own.
    nothing: () => undefined,
    layout: set((_, old) => ({
      layout: old.layout ? undefined : 'spanning',
      zoneOverrides: undefined,
    })),
    'name and layout': set((step, old) => ({
      name: `all${'klmnopqrstuvwxyz'[step]}`,
      layout: old.layout ? undefined : 'spanning',
      zoneOverrides: undefined,
    })),
    zones: set((step) => ({
      zones: [['1'], ['2', '3'], ['1', '2', '3']][step % 3],
      zoneOverrides: undefined,
    })),
    zoneOverrides: set((step, old) => ({
      zoneOverrides: { [old.zones[0]]: { name: `exact${step}` } },
    })),
    createBeforeDestroy: toggle('createBeforeDestroy'),
    waitUntilIdle: toggle('waitUntilIdle'),
    timeouts: set((step) => ({ timeouts: { create: `${step}h` } })),
    lifecycle: set(() => ({ lifecycle: { ignoreChanges: ['tags'] } })),
    renamedFrom: set((step, old) => ({ id: `renamed${step}`, renamedFrom: old.id })),
    'new ID': set((step) => ({ id: `other${step}` })),
    swap: set((step) => ({
      id: `green${step}`,
      name: `green${'klmnopqrstuvwxyz'[step]}`,
      zoneOverrides: undefined,
    })),
    'swap, in other zones': set((step, old) => ({
      id: `red${step}`,
      name: `red${'klmnopqrstuvwxyz'[step]}`,
      zones: old.zones.map((zone) => `${(Number(zone) % 3) + 1}`),
      zoneOverrides: undefined,
    })),
    'add a set': ({ sets }, step) =>
      void sets.push({ ...batch, id: `more${step}`, name: `more${step}` }),
    'remove a set': ({ sets }) => void sets.splice(1, 1),
    'dependsOn, and both replaced': ({ sets }, step) => {
      sets[0].waitsFor = sets[0].waitsFor ? undefined : sets[1]?.id;
      for (const each of sets)
        each.proximityPlacementGroupId = group('proximityPlacementGroups', 100 + step);
    },
    'dependsOn within a set, and replaced': set((step, old) => ({
      isReversed: !old.isReversed,
      proximityPlacementGroupId: group('proximityPlacementGroups', 200 + step),
    })),
    lanes: (code) => void (code.hasLanes = !code.hasLanes),
    'replace the cluster': (code, step) => {
      if (!code.dnsPrefix) return;
      // As the page says: create_before_destroy spreads to the cluster, which cannot exist twice.
      for (const each of code.sets) delete each.createBeforeDestroy;
      code.dnsPrefix = `next${step}`;
    },
  },

  settle(code) {
    delete code.imports;
    for (const each of code.sets) delete each.renamedFrom;
  },

  seed({ name, arm }, { dnsPrefix, imports }) {
    if (!dnsPrefix) arm.seed(aksClusterId(name));
    if (imports) arm.seed(legacyPoolId(name), { properties: LEGACY_POOL });
    for (const subnet of ['nodes', 'pods']) seedSubnet(arm, 'net', subnet);
  },

  declare(stack, { name }, { dnsPrefix, hasLanes, imports, sets }) {
    const cluster = dnsPrefix
      ? declareAksCluster(stack, name, { dnsPrefix })
      : { id: aksClusterId(name) };
    // Each lane is a provider process, so all walks share two.
    const lanes =
      (stack.node.tryFindChild('lanes') as ProviderLanes | undefined) ??
      new ProviderLanes(stack, 'lanes', { provider: stack.allProviders()[0], count: 2 });
    const declared = new Map<string | undefined, ZonalNodePoolSet>();
    for (const { id, waitsFor, isReversed, renamedFrom, ...props } of sets.toReversed()) {
      const awaited = declared.get(waitsFor);
      const set = new ZonalNodePoolSet(stack, `${name}-${id}`, {
        ...props,
        ...(imports && { zoneOverrides: { 1: { importId: legacyPoolId(name) } } }),
        cluster,
        renamedFrom: renamedFrom && `${name}-${renamedFrom}`,
        lanes: hasLanes ? lanes : undefined,
        dependsOn: awaited && [awaited],
      });
      if (isReversed && set.pools[1]) set.pools[0].dependsOn = [dependable(set.pools[1])];
      declared.set(id, set);
    }
  },

  watch(site, before) {
    const [first] = before.sets;
    // The autoscaler, or a person, has grown the pools whose size the code leaves open.
    if (first.autoScaling || first.nodeCount === undefined) {
      for (const pool of poolsAt(site))
        if (!(pool.properties.nodeLabels as { batch?: string })?.batch)
          pool.properties.count = BUSY_SIZE;
    }
    const atStart = liveNodes(site);
    let fewest = atStart;
    return {
      sample: () => void (fewest = Math.min(fewest, liveNodes(site))),
      faults(after) {
        const atEnd = liveNodes(site);
        const keepsCluster = after.dnsPrefix === before.dnsPrefix;
        const wanted = after.sets.reduce(
          (sum, each) => sum + (each.layout ? 1 : each.zones.length),
          0,
        );
        const isParallel = before.hasLanes || after.hasLanes;
        return faultsAmong({
          [`nodes fell to ${fewest} between ${atStart} and ${atEnd}`]:
            keepsCluster && fewest < Math.min(atStart, atEnd),
          [`${atStart} nodes came back as ${atEnd}`]:
            keepsCluster && !resizes(before, after) && atEnd < atStart,
          [`there are ${poolsAt(site).length} pools, not ${wanted}`]:
            poolsAt(site).length !== wanted,
          'operations overlapped':
            !isParallel && site.arm.overlaps({ parent: aksClusterId(site.name) }).length > 0,
        });
      },
    };
  },
};

/** Whether the edit itself asks for another number of nodes. */
function resizes(before: Code, after: Code): boolean {
  const sizing = ({ sets }: Code) =>
    JSON.stringify(
      sets.map(({ zones, nodeCount, autoScaling, layout }) => [
        zones.length,
        nodeCount,
        nodeCount !== undefined && [autoScaling, layout],
      ]),
    );
  return sizing(before) !== sizing(after);
}

function poolsAt({ name, arm }: Site) {
  return arm.store
    .list(`${aksClusterId(name)}/agentPools`)
    .filter((pool) => pool.name !== 'system');
}

/** A pool's nodes count from the end of its create to the start of its delete. */
function liveNodes(site: Site): number {
  return poolsAt(site)
    .map(({ id }) => site.arm.get(id)?.properties ?? {})
    .filter(({ provisioningState }) => /Succeeded|Updating/.test(String(provisioningState)))
    .reduce((sum, { count }) => sum + Number(count), 0);
}
