// The two resources of the MAAS report, with the real provider's names, arguments and error texts.
// This is not the real provider, and no MAAS is behind it.
import { setTimeout as sleep } from 'node:timers/promises';
import type { Definition, Values } from '.';

interface Machine {
  readonly id: string;
  hostname: string;
  status: 'Commissioning' | 'Ready' | 'Deployed';
}

const replaces = true;
const DEFAULTED = { is: 'optional and computed' } as const;

const namesOf = ({ id, hostname }: Machine) => ({ id, hostname, fqdn: `${hostname}.maas` });

/** MAAS allocates only a machine that is ready, and waits for none. */
export class Maas {
  readonly machines = new Map<string, Machine>();
  /** What it has done, such as `deploy rack1`. */
  readonly log: string[] = [];
  readonly refusals: string[] = [];
  /** The timeout that each create came with, in minutes. */
  readonly timeouts: (number | undefined)[] = [];
  /** Lasts as long as commissioning or releasing does. */
  work: () => Promise<unknown> = () => sleep(700);

  readonly provider: Definition = {
    name: 'maas',
    version: '2.4.0',
    settings: { api_url: {}, api_key: {}, api_version: {} },
    resources: {
      maas_machine: {
        attributes: {
          power_type: { is: 'required' },
          power_parameters: { is: 'required', sensitive: true },
          pxe_mac_address: { is: 'required' },
          architecture: {},
          hostname: DEFAULTED,
          domain: DEFAULTED,
          zone: DEFAULTED,
          pool: DEFAULTED,
        },
        timeouts: { create: 30 },
        create: (planned, { timeoutMinutes }) => {
          this.timeouts.push(timeoutMinutes);
          return this.commission(planned);
        },
        delete: ({ id }) => {
          this.log.push(`delete ${this.machineWith(id).hostname}`);
          this.machines.delete(String(id));
        },
      },
      maas_instance: {
        attributes: {
          allocate_params: {
            replaces,
            block: {
              system_id: {},
              hostname: {},
              zone: {},
              pool: {},
              tags: { type: ['set', 'string'] },
            },
          },
          deploy_params: { replaces, block: { distro_series: {}, hwe_kernel: {}, user_data: {} } },
          network_interfaces: { replaces, block: { name: {}, subnet_cidr: {}, ip_address: {} } },
          hostname: { is: 'computed' },
          fqdn: { is: 'computed' },
        },
        timeouts: { create: 30, delete: 30 },
        create: (planned, { timeoutMinutes }) => {
          this.timeouts.push(timeoutMinutes);
          return this.deploy((planned.allocate_params as Values[]).at(0) ?? {});
        },
        read: ({ id }) => namesOf(this.machineWith(id)),
        delete: async ({ id }) => {
          await this.work();
          const machine = this.machineWith(id);
          machine.status = 'Ready';
          this.log.push(`release ${machine.hostname}`);
        },
      },
    },
  };

  private async commission({ hostname: name, domain, zone, pool }: Values): Promise<Values> {
    const id = `x${this.machines.size + 1}k7qa`;
    const hostname = String(name ?? `brave-${id}`);
    const machine: Machine = { id, hostname, status: 'Commissioning' };
    this.machines.set(id, machine);
    await this.work();
    machine.status = 'Ready';
    this.log.push(`commission ${hostname}`);
    return {
      id,
      hostname,
      domain: domain ?? 'maas',
      zone: zone ?? 'default',
      pool: pool ?? 'default',
    };
  }

  private deploy({ system_id: id, hostname: name }: Values): Values {
    const machine = [...this.machines.values()].find(
      (each) =>
        each.status === 'Ready' &&
        (!id || id === each.id) &&
        (!name || String(name).split('.')[0] === each.hostname),
    );
    if (!machine) {
      const why = name
        ? `No available machine matches constraints: [('name', ['${name}'])]`
        : 'No machine available.';
      throw this.refusal(`409 Conflict (${why})`);
    }
    machine.status = 'Deployed';
    this.log.push(`deploy ${machine.hostname}`);
    return namesOf(machine);
  }

  private machineWith(id: unknown): Machine {
    const machine = this.machines.get(String(id));
    if (!machine) throw this.refusal('404 Not Found (No Machine matches the given query.)');
    return machine;
  }

  private refusal(text: string): Error {
    this.refusals.push(text);
    return new Error(`ServerError: ${text}`);
  }
}
