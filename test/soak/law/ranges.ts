import { AksAuthorizedIpRanges, ZonalNodePoolSet } from '../../../lib';
import { aksClusterId, declareAksCluster } from '../../support';
import { faultsAmong, renamings, type Renamable, type Subject } from './subject';

interface Code extends Renamable {
  ranges: string[];
  egressAddresses?: string[];
  timing?: 'after-create';
  allowEmpty?: boolean;
  timeouts?: { create: string };
  dnsPrefix: string;
  tags?: Record<string, string>;
  hasPool?: boolean;
}

const start = { id: 'access', ranges: ['20.50.0.0/24'], dnsPrefix: 'first' };

export const ranges: Subject<Code> = {
  title: 'ranges',
  starts: { default: start, 'after-create': { ...start, timing: 'after-create' } },
  edits: {
    ...renamings,
    ranges: (code, step) => (code.ranges = [`20.70.${step}.0/24`]),
    egressAddresses: (code, step) => (code.egressAddresses = [`20.60.0.${step}/32`]),
    timing: (code) => (code.timing = code.timing ? undefined : 'after-create'),
    allowEmpty: (code) => (code.allowEmpty = !code.allowEmpty),
    timeouts: (code, step) => (code.timeouts = { create: `${step}h` }),
    'update the cluster': (code, step) => (code.tags = { step: `${step}` }),
    'replace the cluster': (code, step) => (code.dnsPrefix = `next${step}`),
    'a pool and its address': (code) => {
      code.hasPool = !code.hasPool;
      code.egressAddresses = code.hasPool ? ['20.61.0.1/32'] : [];
    },
  },
  settle: (code) => delete code.renamedFrom,

  declare(stack, { name }, { id, renamedFrom, dnsPrefix, tags, hasPool, ...props }) {
    const cluster = declareAksCluster(stack, name, { dnsPrefix, tags });
    const former = renamedFrom && `${name}-${renamedFrom}`;
    new AksAuthorizedIpRanges(stack, `${name}-${id}`, { ...props, cluster, renamedFrom: former });
    const pools = { cluster, name: 'edge', zones: ['1'], vmSize: 'Standard_D4s_v5' };
    if (hasPool) new ZonalNodePoolSet(stack, `${name}-edge`, pools);
  },

  watch({ name, arm }, before) {
    const cluster = () => arm.get(aksClusterId(name))?.properties;
    const live = () =>
      (cluster()?.apiServerAccessProfile as { authorizedIPRanges?: string[] })
        ?.authorizedIPRanges ?? [];
    let wasOpen = false;
    return {
      sample: () => (wasOpen ||= cluster() !== undefined && live().length === 0),
      faults: (after) =>
        faultsAmong({
          // To create the cluster open is what 'after-create' asks for.
          'the API server was open':
            wasOpen && !(after.timing && after.dnsPrefix !== before.dnsPrefix),
          [`the ranges are ${live()}`]:
            live().toSorted().join() !==
            [...after.ranges, ...(after.egressAddresses ?? [])].sort().join(),
          'operations overlapped': arm.overlaps({ parent: aksClusterId(name) }).length > 0,
        }),
    };
  },
};
