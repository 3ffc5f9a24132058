import type { TerraformMetaArguments } from 'cdktf';
import type { Construct } from 'constructs';
import { adopt, type AdoptionProps, isAdopted } from '../shared/adoption';
import type { Checks, Timeouts } from '../shared/checks';
import { type Arguments, MaasResource } from './binding';
import type { Deployment } from './digests';
import { guardDeployment } from './redeployment';

export const INSTANCE_TYPE = 'maas_instance';

/** @internal What a construct has checked already. */
export interface InstanceConfig extends TerraformMetaArguments {
  readonly allocation: Arguments | undefined;
  readonly machineId?: string;
  readonly deployment: Deployment;
  readonly timeouts: Timeouts;
  readonly adoption: AdoptionProps;
}

export function instanceTimeouts(checks: Checks, given: Timeouts | undefined): Timeouts {
  return checks.timeouts(given, { create: '60m', delete: '60m' }, ['create', 'delete']);
}

/** A `maas_instance`: one deployed server of a `MaasMachineInstance` or a `MaasInstanceSet`. */
export class MaasInstance extends MaasResource {
  /** Whether a change to `deploy`, `networkInterfaces` or `machine` is only recorded. */
  readonly keepsDeployment: boolean;

  /** @internal */
  constructor(scope: Construct, id: string, config: InstanceConfig) {
    super(scope, id, INSTANCE_TYPE, config);
    const { allocation, machineId, deployment, timeouts, adoption } = config;
    this.arguments = { allocate_params: allocation, ...deployment.blocks, timeouts };
    this.keepsDeployment = deployment.props.keepDeployment ?? isAdopted(adoption);
    adopt(this, adoption);
    guardDeployment(this, { deployment, machineId, keepsDeployment: this.keepsDeployment });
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
