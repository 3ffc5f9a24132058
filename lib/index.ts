export type { FluxConfigurationProps } from './constructs/flux/flux-configuration';
export { FluxExtension, type FluxExtensionProps } from './constructs/flux/flux-extension';
export { type ExistingFluxProps, FluxInstallation } from './constructs/flux/flux-installation';
export type { ForceDeleteProps } from './constructs/flux/force-delete-guard';
export {
  AksAuthorizedIpRanges,
  type AksAuthorizedIpRangesProps,
} from './constructs/ip-ranges/aks-authorized-ip-ranges';
export type { AksAccessProfile, AksClusterResource } from './constructs/ip-ranges/cluster-resource';
export { KustoManagedEndpointSet } from './constructs/kusto/kusto-managed-endpoint-set';
export type {
  KustoClusterReference,
  KustoEndpointOptions,
  KustoEndpointProps,
  KustoManagedEndpointSetProps,
  KustoStorageEndpointOptions,
} from './constructs/kusto/props';
export type {
  MaasDeploy,
  MaasDeploymentProps,
  MaasNetworkInterface,
} from './constructs/maas/deployment';
export type { MaasInstance } from './constructs/maas/maas-instance';
export { MaasInstanceSet, type MaasInstanceSetProps } from './constructs/maas/maas-instance-set';
export {
  type MaasEnrolment,
  MaasMachine,
  type MaasMachineProps,
} from './constructs/maas/maas-machine';
export {
  type MaasKnownMachineProps,
  type MaasMachineAndInstance,
  MaasMachineInstance,
  type MaasMachineInstanceOptions,
  type MaasMachineInstanceProps,
  type MaasMachineReference,
  type MaasNewMachineProps,
} from './constructs/maas/maas-machine-instance';
export { MaasProvider, type MaasProviderProps } from './constructs/maas/maas-provider';
export { MaasTag, type MaasTagProps } from './constructs/maas/maas-tag';
export type { MaasPowerParameters, MaasPowerType } from './constructs/maas/power';
export { ProviderLanes, type ProviderLanesProps } from './constructs/node-pools/provider-lanes';
export type { AutoScaling, NodePoolSettings } from './constructs/node-pools/settings';
export type { ZonalNodePoolSetProps, ZoneOverride } from './constructs/node-pools/props';
export { ZonalNodePoolSet } from './constructs/node-pools/zonal-node-pool-set';
export {
  type Command,
  RetryingCommand,
  type RetryingCommandProps,
} from './constructs/retrying-command';
export type { AdoptionProps } from './constructs/shared/adoption';
export type { AksCluster } from './constructs/shared/aks-cluster';
export type { Timeouts } from './constructs/shared/checks';
export type { WaitUntilIdleProps } from './constructs/shared/idle-wait';
export {
  OrderedConstruct,
  type OrderedConstructProps,
} from './constructs/shared/ordered-construct';
export type { Lifecycle } from './constructs/shared/lifecycle';
export type { KeyRenamingProps, RenamingProps } from './constructs/shared/renaming';
export { enclosingId } from './providers/azure/ids';
export type { Inventory } from './hazards/inventory';
export type { Finding } from './analysis/assessment';
export type { Wait } from './repair/edits';
export type { Resource } from './hazards/resource';
export * from './hazards/rule';
export type { VersionRange } from './hazards/versions';
export { describeOrder } from './ordering/describe-order';
export { OperationQueue, type OperationQueueOptions } from './ordering/operation-queue';
export type { OrderingFinding } from './ordering/review-pass';
export { SafeOrdering, type SafeOrderingProps } from './ordering/safe-ordering';
export type { Suppression } from './ordering/suppression-list';
export { builtInRules } from './providers';
