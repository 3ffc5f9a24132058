import type { KubernetesClusterExtension } from '@cdktf/provider-azurerm/lib/kubernetes-cluster-extension';
import type { KubernetesFluxConfiguration } from '@cdktf/provider-azurerm/lib/kubernetes-flux-configuration';
import type { TerraformResource } from 'cdktf';
import type { Construct } from 'constructs';
import { checkConfiguration, type FluxConfigurationProps } from './flux-configuration';
import { ForceDeleteGuard, type ForceDeleteProps } from './force-delete-guard';
import { IdleGate, type WaitUntilIdleProps } from '../shared/idle-gate';
import { adopt, adoptedName, type AdoptionProps, checkAdoption } from '../shared/adoption';
import { azurerm } from '../shared/azurerm';
import { AKS_CLUSTER, type AksCluster, clusterIdOf } from '../shared/aks-cluster';
import { isDeferred, isStated, type Timeouts } from '../shared/checks';
import { ignoreChanges } from '../shared/lifecycle';
import { literals } from '../shared/literal-text';
import { OrderedConstruct, type OrderedConstructProps } from '../shared/ordered-construct';

/** Props of `FluxExtension`. */
export interface FluxExtensionProps
  extends OrderedConstructProps, AdoptionProps, ForceDeleteProps, WaitUntilIdleProps {
  /** The cluster to install Flux on. It needs a managed identity. */
  readonly cluster: AksCluster;
  /**
   * The extension's name in Azure. A change reinstalls Flux.
   * @default 'flux'; an adopted extension keeps the name that it has
   */
  readonly name?: string;
  /**
   * Pins the version, which turns automatic upgrades off. A change reinstalls Flux.
   * @default the latest, upgraded automatically
   */
  readonly version?: string;
  /**
   * The train that automatic upgrades follow. It excludes `version`.
   * @default Azure's, which is `Stable`
   */
  readonly releaseTrain?: string;
  /**
   * The namespace of Flux's controllers.
   * @default Azure's, which is `flux-system`
   */
  readonly releaseNamespace?: string;
  /**
   * Limits the extension to one namespace. It excludes `releaseNamespace`.
   * @default the whole cluster
   */
  readonly targetNamespace?: string;
  /**
   * Settings of the Helm chart, such as `{ 'image-automation-controller.enabled': 'true' }`.
   * @default none
   */
  readonly configurationSettings?: Readonly<Record<string, string>>;
  /**
   * Settings that are secret. They still reach Terraform's state.
   * @default none
   */
  readonly configurationProtectedSettings?: Readonly<Record<string, string>>;
}

const ON_CLUSTER = `${AKS_CLUSTER}/providers/Microsoft.KubernetesConfiguration`;
const DEFAULT_TIMEOUTS = { create: '90m', update: '90m', delete: '90m' };

/**
 * The Flux extension of an AKS cluster, and its configurations. It is installed after every pool of
 * the cluster, takes turns with other extensions, and is removed while nodes still run. Each
 * operation has 90 minutes.
 */
export class FluxExtension extends OrderedConstruct {
  /** The extension's resource. */
  readonly extension: KubernetesClusterExtension;
  private readonly clusterId: string;
  private readonly timeouts: Timeouts;
  private readonly isUninstalled: boolean;
  private readonly configurationsByKey = new Map<string, KubernetesFluxConfiguration>();

  constructor(scope: Construct, id: string, props: FluxExtensionProps) {
    super(scope, id, props);
    this.clusterId = clusterIdOf(this.checks, props.cluster);
    this.timeouts = this.checks.timeouts(props.timeouts, DEFAULT_TIMEOUTS);
    this.isUninstalled = this.checks.flag('uninstall', props.uninstall) ?? false;
    this.checkExtension(props);

    this.extension = new (azurerm(this).KubernetesClusterExtension)(this, 'extension', {
      ...this.meta,
      name: this.checks.matches(
        'name',
        adoptedName(this.checks, `${ON_CLUSTER}/extensions`, props, props.name) ?? 'flux',
        /^[a-z0-9][a-z0-9.-]{0,252}$/i,
        'Use up to 253 letters, digits, dots or hyphens, starting with a letter or a digit.',
      ),
      clusterId: this.clusterId,
      extensionType: 'microsoft.flux',
      version: props.version,
      releaseTrain: props.releaseTrain,
      releaseNamespace: props.releaseNamespace,
      targetNamespace: props.targetNamespace,
      configurationSettings: literals(props.configurationSettings),
      configurationProtectedSettings: literals(props.configurationProtectedSettings),
      timeouts: this.timeouts,
    });
    this.node.defaultChild = this.manage(this.extension, props);
    this.addFallbacks(props);
  }

  /** The configurations by key. */
  get configurations(): Readonly<Record<string, KubernetesFluxConfiguration>> {
    return Object.fromEntries(this.configurationsByKey);
  }

  /** Adds a source for Flux to reconcile. The key is part of its Terraform address. */
  addConfiguration(key: string, props: FluxConfigurationProps): KubernetesFluxConfiguration {
    const { checks } = this;
    const { dependsOn, timeouts, movedFrom, importId, ...settings } = checks.required(
      'props',
      props,
    );
    const adoption = { movedFrom, importId };
    if (this.configurationsByKey.has(checks.key('key', key))) {
      checks.fail('key', key, 'The extension already has that configuration: choose another key.');
    }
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
      dependsOn: this.withinStack(dependsOn),
    });
    this.configurationsByKey.set(key, configuration);
    return this.manage(configuration, props);
  }

  private manage<R extends TerraformResource>(
    resource: R,
    props: AdoptionProps & { readonly name?: string },
  ): R {
    if (this.isUninstalled) resource.count = 0;
    else adopt(resource, props);
    if (props.name === undefined) ignoreChanges(resource, ['name']);
    return this.track(resource);
  }

  private addFallbacks({ forceDeleteAfter: after, waitUntilIdle }: FluxExtensionProps): void {
    const { extension, clusterId, timeouts, checks } = this;
    if (after !== undefined) {
      this.track(new ForceDeleteGuard(this, { extension, after, timeouts, checks }));
    }
    if (checks.flag('waitUntilIdle', waitUntilIdle) && !this.isUninstalled) {
      const task = 'wait-until-idle-for-extensions';
      // A configuration does not write to the cluster, and may hold keys that no digest should.
      const members = () => [extension];
      this.track(new IdleGate(this, { ...this.meta, task, clusterId, members, timeouts }));
    }
  }

  private checkExtension(props: FluxExtensionProps): void {
    const { checks } = this;
    const { cluster, version, releaseTrain, releaseNamespace, targetNamespace } = props;
    if ('servicePrincipalInput' in cluster && cluster.servicePrincipalInput !== undefined) {
      const remedy = 'Extensions do not work with a service principal: give it a managed identity.';
      checks.fail('cluster', cluster, remedy);
    }
    if (isStated(version) && isStated(releaseTrain)) {
      checks.fail('releaseTrain', releaseTrain, 'A pinned version follows no train: keep one.');
    }
    if (isStated(releaseNamespace) && isStated(targetNamespace)) {
      checks.fail('targetNamespace', targetNamespace, 'It excludes releaseNamespace: keep one.');
    }
    for (const prop of ['configurationSettings', 'configurationProtectedSettings'] as const) {
      if (isDeferred(props[prop])) continue;
      for (const [key, value] of Object.entries(props[prop] ?? {})) {
        checks.required(`${prop}["${key}"]`, value, 'Give it a value, or leave the setting out.');
      }
    }
    checkAdoption(checks, azurerm(this).KubernetesClusterExtension.tfResourceType, props);
  }
}
