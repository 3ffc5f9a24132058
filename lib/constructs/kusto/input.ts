import type { Checks } from '../shared/checks';
import { checkAdoption } from '../shared/adoption';
import type { KustoEndpointProps } from './props';

export function checkEndpoint(
  checks: Checks,
  key: string,
  props: KustoEndpointProps,
): KustoEndpointProps {
  checks.key('key', key);
  if (props.renamedFrom !== undefined) checks.key('renamedFrom', props.renamedFrom);
  if (props.forEach && props.importId !== undefined)
    checks.fail('importId', props.importId, 'It names one endpoint, and forEach declares several.');
  checks.flag('approve', props.approve);
  checks.flag('bringBlob', props.bringBlob);
  const targetResourceId = checks.resourceId('targetResourceId', props.targetResourceId);
  checks.matches('groupId', props.groupId, /^\S+$/, 'Name a private link group, such as "blob".');
  if (props.region !== undefined) checks.required('region', props.region, 'Name one, or omit it.');
  checkAdoption(checks, 'azurerm_kusto_cluster_managed_private_endpoint', props);
  return { ...props, targetResourceId };
}
