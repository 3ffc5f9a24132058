import type { TerraformResource } from 'cdktf';

/** The profile's other settings differ from one version of the bindings to the next. */
export interface AksAccessProfile {
  readonly authorizedIpRanges?: string[];
}

/** An `azurerm_kubernetes_cluster`, from the published bindings or from those of `cdktf get`. */
export interface AksClusterResource extends TerraformResource {
  readonly id: string;
  readonly name: string;
  readonly apiServerAccessProfileInput?: AksAccessProfile;
  readonly privateClusterEnabledInput?: unknown;
  readonly networkProfileInput?: {
    readonly loadBalancerSku?: string;
    readonly outboundType?: string;
  };
  readonly defaultNodePoolInput?: {
    readonly nodePublicIpEnabled?: unknown;
    readonly vnetSubnetId?: string;
  };
  putApiServerAccessProfile(value: AksAccessProfile): void;
}
