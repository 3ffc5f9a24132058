import { MaasInstanceSet, MaasMachineInstance, MaasTag } from '../../../lib';
import { faultsAmong, renamings, type Renamable, type Subject } from './subject';

interface Code extends Renamable {
  server: object;
  set: { count: number };
  tag: object;
  deploy: object;
  networkInterfaces?: { name: string }[];
}

const SPARE_MACHINES = 8;
const edit =
  (part: 'server' | 'set' | 'tag' | 'deploy', props: (step: number) => object) =>
  (code: Code, step: number) =>
    Object.assign(code[part], props(step));

export const maas: Subject<Code> = {
  title: 'MAAS',
  isMaas: true,
  starts: {
    default: {
      id: 'rack',
      server: {},
      set: { count: 1 },
      tag: {},
      deploy: { distroSeries: 'noble' },
    },
  },
  edits: {
    ...renamings,
    powerParameters: edit('server', (step) => ({
      powerParameters: { power_address: `10.0.0.${step + 1}` },
    })),
    powerType: edit('server', () => ({ powerType: 'redfish' })),
    domain: edit('server', (step) => ({ domain: `site${step}` })),
    zone: edit('server', (step) => ({ zone: `zone${step}` })),
    pool: edit('server', (step) => ({ pool: `pool${step}` })),
    architecture: edit('server', () => ({ architecture: 'arm64/generic' })),
    minHweKernel: edit('server', () => ({ minHweKernel: 'hwe-24.04' })),
    timeouts: edit('server', (step) => ({ timeouts: { create: `${step}h` } })),
    minMemory: edit('set', (step) => ({ minMemory: 1024 * step })),
    minCpuCount: edit('set', (step) => ({ minCpuCount: step })),
    "the set's zone": edit('set', (step) => ({ zone: `zone${step}` })),
    'a higher count': ({ set }) => (set.count = Math.min(set.count + 1, SPARE_MACHINES)),
    "the tag's comment": edit('tag', (step) => ({ comment: `Step ${step}.` })),
    distroSeries: edit('deploy', (step) => ({ distroSeries: `series${step}` })),
    userData: edit('deploy', (step) => ({ userData: `#cloud-config ${step}` })),
    hweKernel: edit('deploy', (step) => ({ hweKernel: `hwe-${step}` })),
    networkInterfaces: (code, step) => (code.networkInterfaces = [{ name: `eno${step}` }]),
  },
  settle: (code) => delete code.renamedFrom,

  seed({ name, maas: service }) {
    for (let n = 0; n < SPARE_MACHINES; n++) service.seed(`${name}${n}`, `${name}-spare${n}`, name);
  },

  declare(stack, { name }, { id, renamedFrom, server, set, tag, deploy, networkInterfaces }) {
    const placed = (part: string, props: object) =>
      [
        stack,
        `${name}-${id}-${part}`,
        { ...props, renamedFrom: renamedFrom && `${name}-${renamedFrom}-${part}` } as never,
      ] as const;
    const number = Number(/\d+/.exec(name)?.[0]).toString(16).padStart(2, '0');
    const { machineId } = new MaasMachineInstance(
      ...placed('server', {
        hostname: name,
        pxeMacAddress: `52:54:00:00:00:${number}`,
        powerType: 'ipmi',
        powerParameters: { power_address: '10.0.0.1' },
        deploy,
        networkInterfaces,
        ...server,
      }),
    );
    new MaasInstanceSet(...placed('set', { ...set, pool: name, deploy }));
    new MaasTag(...placed('tag', { ...tag, name, machines: [machineId] }));
  },

  watch({ name, maas: service }, before) {
    const start = service.log.length;
    const deploymentOf = ({ deploy, networkInterfaces }: Code) =>
      JSON.stringify([deploy, networkInterfaces]);
    return {
      faults(after) {
        const wipes = service.log
          .slice(start)
          .filter((line) => /^(release|delete) /.test(line) && line.includes(name));
        const deployed = service.machines.filter(
          ({ hostname, status }) => hostname.startsWith(name) && status === 'Deployed',
        );
        return faultsAmong({
          [`unasked: ${wipes}`]: wipes.length > 0 && deploymentOf(before) === deploymentOf(after),
          [`${deployed.length} servers are deployed`]: deployed.length !== after.set.count + 1,
        });
      },
    };
  },
};
