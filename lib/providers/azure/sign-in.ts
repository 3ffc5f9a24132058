import type { SignIn } from '../../hazards/provider';
import type { Resource } from '../../hazards/resource';
import { isSymbolic } from '../../terraform/symbols';

/** No subscription lies in two tenants, or in two clouds. */
export function azureSignIn(resource: Resource): SignIn {
  const stated = (name: string) => {
    const value = resource.setting(name);
    return value === undefined || isSymbolic(value) ? undefined : value.toLowerCase();
  };
  return {
    bounds: ['tenant_id', 'environment', 'metadata_host'].map(stated),
    client: stated('client_id'),
  };
}
