import type { IResolvable, TerraformMetaArguments } from 'cdktf';
import type { Construct } from 'constructs';
import { guardAddress } from '../shared/address-guard';
import { adopt, type AdoptionProps, checkAdoption } from '../shared/adoption';
import { Checks } from '../shared/checks';
import { keepLifecycle } from '../shared/lifecycle';
import { followRenaming, type RenamingProps } from '../shared/renaming';
import { asText } from '../shared/tokens';
import { MaasResource } from './binding';
import { spelled, withCanonicalMac } from './input';
import {
  type MaasPowerParameters,
  type MaasPowerType,
  POWER_TYPES,
  powerParametersJson,
} from './power';

/** What MAAS needs in order to enrol a server. No change to these redeploys it. */
export interface MaasEnrolment {
  /**
   * The MAC address of the interface that boots from the network, in either letter case. MAAS reads
   * it only on enrolment: for other hardware, replace the `maas_machine`.
   */
  readonly pxeMacAddress: string;
  /** How MAAS switches the machine on and off, such as `'ipmi'` or `'redfish'`. */
  readonly powerType: MaasPowerType;
  /**
   * The settings of the power type, or a token for them or for their JSON text.
   * Pass passwords as sensitive variables; they still reach state.
   * @default none, which only the power type `'manual'` allows
   */
  readonly powerParameters?: MaasPowerParameters | IResolvable | string;
  /**
   * One DNS label, without the domain.
   * @default MAAS makes one up
   */
  readonly hostname?: string;
  /**
   * A DNS domain that MAAS manages.
   * @default the default domain of MAAS
   */
  readonly domain?: string;
  /**
   * The availability zone.
   * @default 'default'
   */
  readonly zone?: string;
  /**
   * The resource pool.
   * @default 'default'
   */
  readonly pool?: string;
  /**
   * The processor architecture.
   * @default 'amd64/generic' on enrolment, and from then on whatever MAAS has
   */
  readonly architecture?: string;
  /**
   * The oldest kernel that may run on the machine.
   * @default the setting of MAAS
   */
  readonly minHweKernel?: string;
}

/** The props of `MaasMachine`. `importId` takes a system ID, a host name or a MAC address. */
export interface MaasMachineProps
  extends MaasEnrolment, AdoptionProps, RenamingProps, TerraformMetaArguments {
  /**
   * How long commissioning may take.
   * @default 60 minutes
   */
  readonly timeouts?: { readonly create?: string };
}

export const MACHINE_TYPE = 'maas_machine';

/** A `maas_machine`: a server that is enrolled and commissioned, and then waits to be allocated. */
export class MaasMachine extends MaasResource {
  constructor(scope: Construct, id: string, props: MaasMachineProps) {
    super(scope, id, MACHINE_TYPE, props);
    const checks = new Checks(this);
    const mac = checks.required('pxeMacAddress', checks.required('props', props).pxeMacAddress);
    const powerType = checks.oneOf('powerType', asText(props.powerType), POWER_TYPES);
    const powerParameters = checks.required(
      'powerParameters',
      props.powerParameters ?? (powerType === 'manual' ? {} : undefined),
      'Only the power type "manual" works without.',
    );
    checkAdoption(checks, MACHINE_TYPE, props);

    this.arguments = {
      hostname: spelled(checks, 'hostname', 'hostname', props.hostname),
      domain: spelled(checks, 'domain', 'domain', props.domain),
      zone: spelled(checks, 'group', 'zone', props.zone),
      pool: spelled(checks, 'group', 'pool', props.pool),
      architecture: spelled(checks, 'architecture', 'architecture', props.architecture),
      min_hwe_kernel: spelled(checks, 'image', 'minHweKernel', props.minHweKernel),
      pxe_mac_address: withCanonicalMac(spelled(checks, 'mac', 'pxeMacAddress', mac)),
      power_type: powerType,
      power_parameters: powerParametersJson(checks, powerParameters),
      timeouts: checks.timeouts(props.timeouts, { create: '60m' }, ['create']),
    };
    adopt(this, props);
    followRenaming(this, checks, props);
    guardAddress(this, {
      identity: this.arguments.pxe_mac_address,
      loss: 'delete the machine from MAAS, and wipe the server on it',
      movedFrom: props.movedFrom,
    });
    // The provider would rewrite an imported arm64 machine as amd64.
    keepLifecycle(this, ({ architecture }) =>
      architecture === undefined ? { ignore_changes: ['architecture'] } : {},
    );
  }

  /** The system ID. It is known once the machine is ready. */
  get id(): string {
    return this.getStringAttribute('id');
  }

  /** The host name, without the domain. */
  get hostname(): string {
    return this.getStringAttribute('hostname');
  }

  /** The DNS domain. */
  get domain(): string {
    return this.getStringAttribute('domain');
  }

  /** The availability zone. */
  get zone(): string {
    return this.getStringAttribute('zone');
  }

  /** The resource pool. */
  get pool(): string {
    return this.getStringAttribute('pool');
  }

  /** The MAC addresses of the interfaces that commissioning found. */
  get networkInterfaces(): string[] {
    return this.getSetAttribute('network_interfaces');
  }
}
