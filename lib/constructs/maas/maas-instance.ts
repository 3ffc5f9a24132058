import type { TerraformMetaArguments } from 'cdktf';
import type { Construct } from 'constructs';
import { adopt, type AdoptionProps, isAdopted } from '../shared/adoption';
import type { Checks, Timeouts } from '../shared/checks';
import { ignoreChanges } from '../shared/lifecycle';
import { StoredValue } from '../shared/stored-value';
import { type Arguments, MaasResource } from './binding';
import { redeployOnChange } from './redeployment';

export const INSTANCE_TYPE = 'maas_instance';

/** The provider can update none of these, and reads none of them back on import. */
const REDEPLOYING_BLOCKS = ['allocate_params', 'deploy_params', 'network_interfaces'];

/** @internal What a construct has checked already. */
export interface InstanceConfig extends TerraformMetaArguments {
  readonly arguments: Arguments;
  /** From `deploymentDigest`. */
  readonly digest: string;
  readonly adoption: AdoptionProps;
  readonly keepDeployment: boolean | undefined;
}

export function instanceTimeouts(checks: Checks, given: Timeouts | undefined): Timeouts {
  return checks.timeouts(given, { create: '60m', delete: '60m' }, ['create', 'delete']);
}

/** A `maas_instance`: one deployed server of a `MaasMachineInstance` or a `MaasInstanceSet`. */
export class MaasInstance extends MaasResource {
  /** Whether a change to `deploy`, `networkInterfaces` or `machine` leaves the server alone. */
  readonly keepsDeployment: boolean;

  /** @internal */
  constructor(scope: Construct, id: string, config: InstanceConfig) {
    super(scope, id, INSTANCE_TYPE, config);
    this.arguments = config.arguments;
    this.keepsDeployment = config.keepDeployment ?? isAdopted(config.adoption);
    adopt(this, config.adoption);
    // An adopted server's state differs from its props for good, so only a change to those counts.
    ignoreChanges(this, REDEPLOYING_BLOCKS);
    const deployment = new StoredValue(this, '@deployment', () => ({ input: config.digest }));
    if (!this.keepsDeployment) redeployOnChange(this, deployment, config.digest);
  }

  /** The system ID of its machine. It is known once the server is deployed. */
  get id(): string {
    return this.getStringAttribute('id');
  }

  /** The host name, without the domain. */
  get hostname(): string {
    return this.getStringAttribute('hostname');
  }

  /** The host name with the domain. */
  get fqdn(): string {
    return this.getStringAttribute('fqdn');
  }

  /** The server's IP addresses, sorted as text. */
  get ipAddresses(): string[] {
    return this.getSetAttribute('ip_addresses');
  }

  /** The availability zone. */
  get zone(): string {
    return this.getStringAttribute('zone');
  }

  /** The resource pool. */
  get pool(): string {
    return this.getStringAttribute('pool');
  }

  /** The names of the machine's tags. */
  get tags(): string[] {
    return this.getSetAttribute('tags');
  }

  /** The number of processor cores. */
  get cpuCount(): number {
    return this.getNumberAttribute('cpu_count');
  }

  /** The memory, in MiB. */
  get memory(): number {
    return this.getNumberAttribute('memory');
  }
}
