import type { AdoptionProps } from '../shared/adoption';
import type { AksCluster } from '../shared/aks-cluster';
import type { WaitUntilIdleProps } from '../shared/idle-wait';
import type { OrderedConstructProps } from '../shared/ordered-construct';
import type { ProviderLanes } from './provider-lanes';
import type { NodePoolSettings } from './settings';

/** What differs in one zone. Labels and tags add to the set's; other settings replace them. */
export interface ZoneOverride extends NodePoolSettings, AdoptionProps {
  /**
   * The pool's exact name. It takes no suffix, so a replacement needs another name.
   * @default the set's name and the zone; a pool that exists keeps its name until the set's changes
   */
  readonly name?: string;
  /**
   * Replaces the set's choice. A pool that is adopted or has an exact name cannot take it.
   * @default the set's
   */
  readonly createBeforeDestroy?: boolean;
}

/** Props of `ZonalNodePoolSet`. `movedFrom` and `importId` stand here for a spanning pool only. */
export interface ZonalNodePoolSetProps
  extends OrderedConstructProps, NodePoolSettings, AdoptionProps, WaitUntilIdleProps {
  /** The cluster that the pools join. */
  readonly cluster: AksCluster;
  /** `apps` gives the pools `apps1`, `apps2` and `apps3`, or a spanning pool `apps`. */
  readonly name: string;
  /**
   * Availability zones, from `'1'` to `'3'`. Only a spanning pool takes tokens, or `[]` for a region
   * without zones.
   */
  readonly zones: readonly string[];
  /**
   * One pool in each zone, which the autoscaler needs for zonal disks, or one across them all.
   * @default 'per-zone'
   */
  readonly layout?: 'per-zone' | 'spanning';
  /**
   * What differs by zone, in the per-zone layout.
   * @default the pools are alike
   */
  readonly zoneOverrides?: Readonly<Record<string, ZoneOverride>>;
  /**
   * Lets one apply make any change to a pool: the new one comes up, and reaches the old one's size,
   * before the old one goes. Names gain a suffix of two to four characters that changes whenever the
   * pool must be rebuilt. Terraform spreads the setting to the cluster and the subnet.
   * @default names have no suffix, and pools are created first only if they refer to no resource of this stack
   */
  readonly createBeforeDestroy?: boolean;
  /**
   * Lets an apply delete a pool before the one that takes its place is up.
   * @default false: such a plan stops, and says what to do
   */
  readonly allowDowntime?: boolean;
  /**
   * Runs pools side by side. Those with a pod subnet still take turns.
   * @default one pool of a cluster at a time
   */
  readonly lanes?: ProviderLanes;
}

type SetProp = Exclude<keyof ZonalNodePoolSetProps, keyof NodePoolSettings>;

/** The compiler holds this list complete. */
const SET_PROPS: Record<SetProp, true> = {
  allowDowntime: true,
  cluster: true,
  createBeforeDestroy: true,
  dependsOn: true,
  importId: true,
  lanes: true,
  layout: true,
  lifecycle: true,
  movedFrom: true,
  name: true,
  provider: true,
  renamedFrom: true,
  timeouts: true,
  waitUntilIdle: true,
  zoneOverrides: true,
  zones: true,
};

/** The props that are arguments of each pool. */
export function settingsOf(props: ZonalNodePoolSetProps): NodePoolSettings {
  return Object.fromEntries(Object.entries(props).filter(([prop]) => !(prop in SET_PROPS)));
}
