import { dependable, type ITerraformDependable, Token } from 'cdktf';
import type { Construct } from 'constructs';
import { guardAddress } from '../shared/address-guard';
import { type AdoptionProps, checkAdoption, isAdopted } from '../shared/adoption';
import { OrderedConstruct, type OrderedConstructProps } from '../shared/ordered-construct';
import { deploymentArguments, type MaasDeploymentProps } from './deployment';
import { HIDDEN, spelled } from './input';
import { INSTANCE_TYPE, instanceTimeouts, MaasInstance } from './maas-instance';
import { MACHINE_TYPE, type MaasEnrolment, MaasMachine } from './maas-machine';

/** A machine that is enrolled elsewhere: a resource, a data source, `{ id }` or `{ hostname }`. */
export type MaasMachineReference =
  | { readonly id: string; readonly hostname?: string }
  | { readonly id?: undefined; readonly hostname: string };

/** One value for each of the two resources of a `MaasMachineInstance`. */
export interface MaasMachineAndInstance {
  /**
   * For the `maas_machine`.
   * @default it is not adopted in this way
   */
  readonly machine?: string;
  /**
   * For the `maas_instance`.
   * @default it is not adopted in this way
   */
  readonly instance?: string;
}

/** What a `MaasMachineInstance` takes, wherever its machine comes from. */
export interface MaasMachineInstanceOptions extends MaasDeploymentProps, OrderedConstructProps {
  /**
   * The old addresses of the resources. One address alone is that of the instance.
   * @default they are new
   */
  readonly movedFrom?: string | MaasMachineAndInstance;
  /**
   * The system ID or host name of a deployed server that is not in Terraform's state. Give
   * `{ machine }` for one that is enrolled but not deployed.
   * @default it is new
   */
  readonly importId?: string | MaasMachineAndInstance;
}

/** Enrols a machine, then deploys it. */
export interface MaasNewMachineProps extends MaasMachineInstanceOptions, MaasEnrolment {
  /** @hidden */
  readonly machine?: undefined;
}

/** Deploys a machine that MAAS already knows, or that another resource enrols. */
export interface MaasKnownMachineProps extends MaasMachineInstanceOptions {
  /**
   * Prefer its ID: given only a host name, MAAS may compose a virtual machine in its place. Once the
   * server is deployed, naming another machine stops the plan.
   */
  readonly machine: MaasMachineReference;
}

/** The props of `MaasMachineInstance`. */
export type MaasMachineInstanceProps = MaasNewMachineProps | MaasKnownMachineProps;

const ENROLMENT_PROPS: readonly (keyof MaasEnrolment)[] = [
  'pxeMacAddress',
  'powerType',
  'powerParameters',
  'hostname',
  'domain',
  'zone',
  'pool',
  'architecture',
  'minHweKernel',
];

/**
 * One particular server, deployed once it is commissioned and its interfaces, disks and tags are
 * set up. Servers do not wait for each other. A new `hostname` does not redeploy one; a new
 * construct ID needs `renamedFrom`, and stops the plan without it.
 *
 * Commissioning and deployment each get `timeouts.create`, and release gets `timeouts.delete`. Both
 * default to 60 minutes.
 */
export class MaasMachineInstance extends OrderedConstruct {
  /** The machine that it enrols; nothing when it was given one. */
  readonly machine?: MaasMachine;
  /** The deployed server. */
  readonly instance: MaasInstance;
  /** The machine's system ID, or else its host name: what its interfaces, disks and tags name. */
  readonly machineId: string;

  constructor(scope: Construct, id: string, props: MaasMachineInstanceProps) {
    super(scope, id, props);
    const timeouts = instanceTimeouts(this.checks, props.timeouts);
    const deployment = { props, blocks: deploymentArguments(this.checks, props) };
    const adoption = this.adoptionOf(props);

    let target: MaasMachineReference;
    if (props.machine === undefined) {
      target = this.machine = this.track(
        new MaasMachine(this, 'machine', {
          ...props,
          lifecycle: undefined,
          renamedFrom: undefined,
          dependsOn: this.meta.dependsOn,
          provider: this.meta.provider,
          movedFrom: adoption.machine.movedFrom,
          importId: adoption.machine.importId,
          timeouts: { create: timeouts.create },
        }),
      );
    } else target = this.knownMachine(props);
    this.machineId = target.id ?? target.hostname;

    this.instance = this.track(
      new MaasInstance(this, 'instance', {
        ...this.meta,
        allocation: { system_id: target.id, hostname: target.hostname },
        machineId: this.machineId,
        deployment,
        timeouts,
        adoption: adoption.instance,
      }),
    );
    if (this.machine) return;
    guardAddress(this.instance, {
      identity: this.machineId,
      loss: 'release and wipe the server',
      movedFrom: adoption.instance.movedFrom,
    });
  }

  /** What `dependsOn` reads: the deployed server. */
  override get fqn(): string {
    return this.instance.fqn;
  }

  /**
   * Holds back deployment, but not commissioning, until these exist. Interfaces, disks and tags
   * that name the machine come first without it; use it for a module or any other step.
   */
  deployAfter(...prerequisites: ITerraformDependable[]): this {
    const own = this.withinStack(prerequisites);
    if (own) (this.instance.dependsOn ??= []).push(...own.map(dependable));
    return this;
  }

  private knownMachine(props: MaasKnownMachineProps): MaasMachineReference {
    const { checks } = this;
    for (const prop of ENROLMENT_PROPS) {
      const value: unknown = Reflect.get(props, prop);
      if (value === undefined) continue;
      const remedy = 'It describes a machine to enrol. Remove it, or remove machine.';
      checks.fail(prop, prop === 'powerParameters' ? HIDDEN : value, remedy);
    }
    const machine = checks.required('machine', props.machine);
    const id = spelled(checks, 'systemId', 'machine.id', machine.id);
    const hostname = spelled(checks, 'domain', 'machine.hostname', machine.hostname);
    if (id !== undefined) return { id, hostname };
    if (hostname !== undefined) return { hostname };
    return checks.fail('machine', machine, 'Use a machine, { id } or { hostname }.');
  }

  private adoptionOf(props: MaasMachineInstanceProps) {
    const { checks } = this;
    const [movedFrom = {}, importId = {}] = [props.movedFrom, props.importId].map((given) =>
      Token.isUnresolved(given) ? Token.asString(given) : given,
    );
    const enrols = props.machine === undefined;
    const moved = typeof movedFrom === 'string' ? { instance: movedFrom } : movedFrom;
    const imported =
      typeof importId === 'string'
        ? { machine: enrols ? importId : undefined, instance: importId }
        : importId;
    const machine: AdoptionProps = { movedFrom: moved.machine, importId: imported.machine };
    const instance: AdoptionProps = { movedFrom: moved.instance, importId: imported.instance };

    const [prop, given] =
      props.movedFrom === undefined ? ['importId', importId] : ['movedFrom', movedFrom];
    const isAsked = props.movedFrom !== undefined || props.importId !== undefined;
    if (enrols && isAsked && !isAdopted(machine)) {
      const remedy = `Give { machine, instance }: otherwise the ${MACHINE_TYPE} is enrolled anew.`;
      checks.fail(prop, given, remedy);
    }
    if (!enrols && isAsked && (isAdopted(machine) || !isAdopted(instance))) {
      checks.fail(
        prop,
        given,
        `Give one value: with machine set, there is only a ${INSTANCE_TYPE}.`,
      );
    }
    checkAdoption(checks, MACHINE_TYPE, machine);
    checkAdoption(checks, INSTANCE_TYPE, instance);
    return { machine, instance };
  }
}
