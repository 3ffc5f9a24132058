import { once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { json } from 'node:stream/consumers';
import { setTimeout as sleep } from 'node:timers/promises';

/** Long enough for an operation that does not wait to overtake. No passing test relies on it. */
const STEP_MS = 700;
const PATIENCE_MS = 120_000;

interface Machine {
  readonly id: string;
  readonly hostname: string;
  readonly pool: string;
  readonly tags: string[];
  status: 'Commissioning' | 'Ready' | 'Deployed';
  powerParameters?: object;
  instance?: string;
  userData?: string;
}

/** MAAS as far as order goes: it allocates ready machines only, and freezes deployed ones. */
export class MaasStandIn {
  readonly machines: Machine[] = [];
  /** What it has done, such as `deploy dell1`. */
  readonly log: string[] = [];
  readonly refusals: string[] = [];
  /** By host name: commissioning lasts until the condition holds. */
  readonly holds = new Map<string, () => boolean>();

  private readonly server = createServer(async (request, response) => {
    try {
      const [action, type, id, values] = (await json(request)) as [string, string, string, object];
      await (action === 'create' ? this.create(type, id, values) : this.destroy(type, id));
      response.end();
    } catch (error) {
      this.refusals.push(error.message);
      response.writeHead(409).end(error.message);
    }
  });

  /** Starts it, and returns the environment through which swapped resources find it. */
  async start() {
    await once(this.server.listen(0, '127.0.0.1').unref(), 'listening');
    return { MAAS_STAND_IN: `http://127.0.0.1:${(this.server.address() as AddressInfo).port}` };
  }

  /** A machine that MAAS knew before Terraform ran. */
  seed(id: string, hostname: string, pool = 'default'): Machine {
    const machine: Machine = { id, hostname, pool, tags: [], status: 'Ready' };
    this.machines.push(machine);
    return machine;
  }

  machine(identifier: string): Machine {
    const found = this.machines.find(({ id, hostname }) => [id, hostname].includes(identifier));
    if (!found) throw new Error(`machine (${identifier}) not found`);
    return found;
  }

  private async create(type: string, id: string, values): Promise<void> {
    if (type === 'maas_machine') return this.commission(id, values);
    if (type === 'maas_instance') return this.deploy(id, values);
    const machines = [values.machine ?? values.machines].flat().map((name) => this.machine(name));
    await sleep(STEP_MS);
    for (const machine of machines) {
      if (type === 'maas_tag') machine.tags.push(values.name);
      else if (machine.status !== 'Ready') throw new Error(`${type} needs a ready machine`);
      this.log.push(`${type} ${machine.hostname}`);
    }
  }

  private async commission(id: string, values): Promise<void> {
    const machine = this.seed(id, values.hostname, values.pool);
    machine.status = 'Commissioning';
    machine.powerParameters = JSON.parse(values.power_parameters);
    const deadline = Date.now() + PATIENCE_MS;
    do {
      if (Date.now() > deadline) throw new Error(`${machine.hostname} was held in vain`);
      await sleep(STEP_MS);
    } while (this.holds.get(machine.hostname)?.() === false);
    machine.status = 'Ready';
    this.log.push(`ready ${machine.hostname}`);
  }

  private deploy(instance: string, { allocate_params: [wanted], deploy_params }): void {
    const machine = this.machines.find(
      ({ id, hostname, pool, tags, status }) =>
        status === 'Ready' &&
        (wanted.system_id ?? id) === id &&
        (wanted.hostname ?? hostname) === hostname &&
        (wanted.pool ?? pool) === pool &&
        (wanted.tags ?? []).every((tag) => tags.includes(tag)),
    );
    if (!machine) throw new Error('409 Conflict (No machine available.)');
    Object.assign(machine, { status: 'Deployed', instance, userData: deploy_params?.user_data });
    this.log.push(`deploy ${machine.hostname}`);
  }

  private async destroy(type: string, id: string): Promise<void> {
    if (type === 'maas_instance') {
      await sleep(STEP_MS);
      const machine = this.machines.find(({ instance }) => instance === id);
      if (!machine) throw new Error('The machine of an instance is gone');
      Object.assign(machine, { status: 'Ready', instance: undefined });
      this.log.push(`release ${machine.hostname}`);
    } else if (type === 'maas_machine') {
      const machine = this.machine(id);
      this.machines.splice(this.machines.indexOf(machine), 1);
      this.log.push(`delete ${machine.hostname}`);
    }
  }
}
