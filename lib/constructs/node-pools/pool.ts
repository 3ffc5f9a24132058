import type { KubernetesClusterNodePool } from '@cdktf/provider-azurerm/lib/kubernetes-cluster-node-pool';
import type { TerraformMetaArguments } from 'cdktf';
import type { Construct } from 'constructs';
import { annotate } from '../../ordering/annotations';
import { adopt, adoptedName, checkAdoption, isAdopted } from '../shared/adoption';
import { AKS_CLUSTER } from '../shared/aks-cluster';
import { azurerm } from '../shared/azurerm';
import { Checks, type Timeouts } from '../shared/checks';
import { ignoreChanges, isIgnored, keepLifecycle } from '../shared/lifecycle';
import { asText } from '../shared/tokens';
import type { SetMember } from './capacity/pool-set';
import type { Placement } from './layout';
import { PoolNames, TEMPORARY_NAME } from './names';
import { settingsOf, type ZonalNodePoolSetProps } from './props';
import { checkSettings, overridden, poolArguments } from './settings';

/** What all the pools of a set share. */
export interface Shared extends TerraformMetaArguments {
  readonly kubernetesClusterId: string;
  readonly timeouts: Timeouts;
}

export function declarePool(
  set: Construct,
  props: ZonalNodePoolSetProps,
  shared: Shared,
  { id, zone, zones, override }: Placement,
): SetMember {
  const checks = new Checks(set);
  const { KubernetesClusterNodePool } = azurerm(set);
  const {
    name: statedName,
    movedFrom,
    importId,
    createBeforeDestroy = props.createBeforeDestroy,
    ...differences
  } = override;
  const adoption = { movedFrom, importId };
  const settings = overridden(settingsOf(props), differences);
  checkSettings(checks, settings);
  checkAdoption(checks, KubernetesClusterNodePool.tfResourceType, adoption);

  const names = new PoolNames(checks, settings.osType);
  const exactName = adoptedName(checks, `${AKS_CLUSTER}/agentPools`, adoption, statedName);
  const createsFirst = checks.flag('createBeforeDestroy', createBeforeDestroy) === true;
  const hasSuffix = createsFirst && !exactName && !isAdopted(adoption);
  const name =
    exactName === undefined
      ? names.derive(props.name, zone, hasSuffix)
      : names.check(`zoneOverrides["${zone}"].name`, exactName);
  // Unlike `name`, this stays as it is when movedFrom or importId is removed.
  const codedName = asText(statedName) ?? asText(props.name) + zone;
  const temporaryName = settings.temporaryNameForRotation;
  const derivedTemporaryName = names.temporary(codedName);

  const pool = new KubernetesClusterNodePool(set, id, {
    ...poolArguments(settings),
    ...shared,
    name,
    zones: zones.length > 0 ? zones : undefined,
    temporaryNameForRotation:
      temporaryName === undefined
        ? derivedTemporaryName
        : names.check('temporaryNameForRotation', temporaryName),
  });
  names.checkAtSynthesis(pool, name, hasSuffix);
  if (hasSuffix) {
    pool.name = names.suffixed(name, pool);
    keepLifecycle(pool, { create_before_destroy: true });
  } else if (createsFirst) warnOfFixedName(pool, zone, isAdopted(adoption));
  const hasLiveSize = settings.autoScaling !== undefined || settings.nodeCount === undefined;
  if (hasLiveSize) ignoreChanges(pool, ['node_count']);
  // It follows a name that the user may ignore. An adopted pool has yet to get one.
  const keepsTemporaryName = (stated: Readonly<Record<string, unknown>>) =>
    isIgnored(stated, 'name') &&
    stated[TEMPORARY_NAME] === derivedTemporaryName &&
    !isAdopted(adoption);
  keepLifecycle(pool, (stated) =>
    keepsTemporaryName(stated) ? { ignore_changes: [TEMPORARY_NAME] } : {},
  );
  adopt(pool, adoption);
  return {
    pool,
    codedName,
    givenName: hasSuffix ? names.suffixedByUnignored(name, pool) : codedName,
    takesSetName: !hasSuffix && statedName === undefined,
    hasSuffix,
    isAdopted: isAdopted(adoption),
    hasLiveSize,
    createBeforeDestroy,
  };
}

function warnOfFixedName(pool: KubernetesClusterNodePool, zone: string, isAdopted: boolean): void {
  const [reason, cure] = isAdopted
    ? ['is adopted and keeps its name', 'If the set only has a new ID, use renamedFrom instead.']
    : ['has an exact name', "Remove it and change the set's name, which brings up new pools."];
  const where = zone === '' ? '' : ` in zoneOverrides["${zone}"]`;
  annotate(
    pool,
    'warning',
    `createBeforeDestroy does not apply to ${pool.node.path}, which ${reason}: two pools cannot ` +
      `share one, so a plan that replaces it will stop. ${cure} To accept it, set createBeforeDestroy: false${where}.`,
  );
}
