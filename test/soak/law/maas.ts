import { MaasInstanceSet, MaasMachineInstance, MaasTag } from '../../../lib';
import { faultsAmong, renamings, type Renamable, type Subject } from './subject';

interface Code extends Renamable {
  /** What the constructs that deploy have in common. */
  all: { networkInterfaces?: object[]; keepDeployment?: boolean; lifecycle?: object };
  server: object;
  /** The server on a machine that MAAS knew, whose ID ends in this number. */
  known: { spare: number; byName?: boolean };
  set: { count: number };
  tag: object;
  deploy: object;
}

const SPARE_MACHINES = 8;
const edit =
  (part: Exclude<keyof Code, keyof Renamable>, props: (step: number, old: Code) => object) =>
  (code: Code, step: number) =>
    Object.assign(code[part], props(step, code));

export const maas: Subject<Code> = {
  title: 'MAAS',
  isMaas: true,
  starts: {
    default: {
      id: 'rack',
      all: {},
      server: {},
      known: { spare: 0 },
      set: { count: 1 },
      tag: {},
      deploy: { distroSeries: 'noble' },
    },
  },
  edits: {
    ...renamings,
    hostname: edit('server', (step) => ({ hostname: `host${step}` })),
    pxeMacAddress: edit('server', (step) => ({ pxeMacAddress: `52:54:00:00:0${step}:` })),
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
    "the set's tags": edit('set', (step) => ({ tags: [`tag${step % 2}`] })),
    'a higher count': ({ set }) => (set.count = Math.min(set.count + 1, SPARE_MACHINES)),
    "the tag's comment": edit('tag', (step) => ({ comment: `Step ${step}.` })),
    "the tag's kernelOpts": edit('tag', (step) => ({ kernelOpts: `step=${step}` })),
    'another machine': edit('known', (_, { known }) => ({ spare: 1 - known.spare })),
    'the machine by name': edit('known', (_, { known }) => ({ byName: !known.byName })),
    distroSeries: edit('deploy', (step) => ({ distroSeries: `series${step}` })),
    userData: edit('deploy', (step) => ({ userData: `#cloud-config ${step}` })),
    hweKernel: edit('deploy', (step) => ({ hweKernel: `hwe-${step}` })),
    enableHwSync: edit('deploy', () => ({ enableHwSync: true })),
    ephemeral: edit('deploy', () => ({ ephemeral: true })),
    networkInterfaces: edit('all', (step) => ({ networkInterfaces: [{ name: `eno${step}` }] })),
    keepDeployment: edit('all', (_, { all }) => ({ keepDeployment: !all.keepDeployment })),
    lifecycle: edit('all', () => ({ lifecycle: { ignoreChanges: [] } })),
  },
  settle: (code) => delete code.renamedFrom,

  seed({ name, maas: service }) {
    for (let n = 0; n < SPARE_MACHINES; n++)
      service.seed(`${name}${n}`, `${name}-spare${n}`, name).tags.push('tag0', 'tag1');
    for (const n of [0, 1]) service.seed(`${name}known${n}`, `${name}-known${n}`);
  },

  declare(stack, { name }, { id, renamedFrom, all, server, known, set, tag, deploy }) {
    const placed = (part: string, props: object) =>
      [
        stack,
        `${name}-${id}-${part}`,
        { ...props, renamedFrom: renamedFrom && `${name}-${renamedFrom}-${part}` } as never,
      ] as const;
    const number = Number(/\d+/.exec(name)?.[0]).toString(16).padStart(2, '0');
    const { hostname = '', pxeMacAddress = '52:54:00:00:00:' } = server as Record<string, string>;
    const { machineId } = new MaasMachineInstance(
      ...placed('server', {
        powerType: 'ipmi',
        powerParameters: { power_address: '10.0.0.1' },
        ...{ ...all, ...server, deploy },
        hostname: name + hostname,
        pxeMacAddress: pxeMacAddress + number,
      }),
    );
    const machine = known.byName
      ? { hostname: `${name}-known${known.spare}` }
      : { id: `${name}known${known.spare}` };
    new MaasMachineInstance(...placed('known', { ...all, machine, deploy }));
    new MaasInstanceSet(...placed('set', { ...all, ...set, pool: name, deploy }));
    new MaasTag(...placed('tag', { ...tag, name, machines: [machineId] }));
  },

  watch({ name, maas: service }, before) {
    const start = service.log.length;
    const deploymentOf = ({ deploy }: Code) => JSON.stringify(deploy);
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
          [`${deployed.length} servers are deployed`]: deployed.length !== after.set.count + 2,
        });
      },
    };
  },
};
