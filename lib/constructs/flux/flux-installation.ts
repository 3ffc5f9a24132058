import type { KubernetesFluxConfiguration } from '@cdktf/provider-azurerm/lib/kubernetes-flux-configuration';
import type { TerraformResource } from 'cdktf';
import type { Construct } from 'constructs';
import { guardAddress } from '../shared/address-guard';
import { adopt, adoptedName, type AdoptionProps, checkAdoption } from '../shared/adoption';
import { AKS_CLUSTER, type AksCluster, clusterIdOf } from '../shared/aks-cluster';
import { azurerm } from '../shared/azurerm';
import type { Timeouts } from '../shared/checks';
import { ignoreChanges, lifecycleFrom } from '../shared/lifecycle';
import { literals } from '../shared/literal-text';
import { OrderedConstruct, type OrderedConstructProps } from '../shared/ordered-construct';
import { addFormerId } from '../shared/renaming';
import {
  checkConfiguration,
  type FluxConfigurationProps,
  kustomizationNamesOf,
} from './flux-configuration';

/** Props of `FluxExtension.fromExisting`. Of `lifecycle`, its configurations take `preventDestroy`. */
export interface ExistingFluxProps extends OrderedConstructProps {
  /** The cluster that runs Flux. */
  readonly cluster: AksCluster;
}

export const ON_CLUSTER = `${AKS_CLUSTER}/providers/Microsoft.KubernetesConfiguration`;
const DEFAULT_TIMEOUTS = { create: '90m', update: '90m', delete: '90m' };

/** Flux on one cluster, whoever has installed it, and the configurations that this stack gives it. */
export class FluxInstallation extends OrderedConstruct {
  /** @internal */
  protected readonly clusterId: string;
  /** @internal */
  protected readonly timeouts: Timeouts;
  /** @internal */
  protected readonly isUninstalled: boolean;
  private readonly configurationsByKey = new Map<string, KubernetesFluxConfiguration>();

  /** @internal */
  constructor(
    scope: Construct,
    id: string,
    props: ExistingFluxProps & { readonly uninstall?: boolean },
  ) {
    super(scope, id, props);
    this.clusterId = clusterIdOf(this.checks, props.cluster);
    this.timeouts = this.checks.timeouts(props.timeouts, DEFAULT_TIMEOUTS);
    this.isUninstalled = this.checks.flag('uninstall', props.uninstall) ?? false;
  }

  /** The configurations by key. */
  get configurations(): Readonly<Record<string, KubernetesFluxConfiguration>> {
    return Object.fromEntries(this.configurationsByKey);
  }

  /** Adds a source for Flux to reconcile. The key is part of its Terraform address. */
  addConfiguration(key: string, props: FluxConfigurationProps): KubernetesFluxConfiguration {
    const { checks } = this;
    const { dependsOn, timeouts, lifecycle, movedFrom, importId, renamedFrom, ...settings } =
      checks.required('props', props);
    const adoption = { movedFrom, importId };
    if (this.configurationsByKey.has(checks.key('key', key))) {
      checks.fail('key', key, 'The extension already has that configuration: choose another key.');
    }
    if (renamedFrom !== undefined) checks.key('renamedFrom', renamedFrom);
    const { KubernetesFluxConfiguration } = azurerm(this);
    checkAdoption(checks, KubernetesFluxConfiguration.tfResourceType, adoption);
    const name =
      adoptedName(checks, `${ON_CLUSTER}/fluxConfigurations`, adoption, props.name) ?? key;
    checkConfiguration(checks, name, props);

    const configuration = new KubernetesFluxConfiguration(this, `configuration-${key}`, {
      ...literals(settings),
      name,
      clusterId: this.clusterId,
      timeouts: checks.timeouts(timeouts, this.timeouts),
      provider: this.meta.provider,
      lifecycle: {
        preventDestroy: this.meta.lifecycle?.preventDestroy,
        ...lifecycleFrom(checks, lifecycle),
      },
      dependsOn: this.withinStack([...(this.meta.dependsOn ?? []), ...(dependsOn ?? [])]),
    });
    if (renamedFrom !== undefined) addFormerId(configuration, `configuration-${renamedFrom}`);
    const guard = (...identity: unknown[]) => {
      const loss = 'delete the configuration, which prunes its workloads';
      guardAddress(configuration, { parent: this.clusterId, identity, loss, movedFrom });
    };
    guard(name);
    // Its name then changes with its key, so it is also known by what it deploys.
    if (props.name === undefined) guard(props.namespace, kustomizationNamesOf(props));
    this.configurationsByKey.set(key, configuration);
    return this.manage(configuration, props);
  }

  /** @internal */
  protected manage<R extends TerraformResource>(
    resource: R,
    props: AdoptionProps & { readonly name?: string },
  ): R {
    if (this.isUninstalled) resource.count = 0;
    else adopt(resource, props);
    // One that was adopted or renamed keeps its name, also once the code no longer says so.
    if (props.name === undefined) ignoreChanges(resource, ['name']);
    return this.track(resource);
  }
}
