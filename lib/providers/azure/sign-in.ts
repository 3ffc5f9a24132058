import type { SignIn } from '../../hazards/provider';
import type { Resource } from '../../hazards/resource';
import { isSymbolic } from '../../terraform/symbols';

/**
 * No subscription lies in two tenants, or in two clouds. And the stacks of one environment are mostly
 * set up alike: with one identity, and with one way of coming by their subscription.
 */
export function azureSignIn(resource: Resource): SignIn {
  const stated = (name: string) => {
    const value = resource.setting(name);
    return value === undefined || isSymbolic(value) ? undefined : value.toLowerCase();
  };
  const subscription = resource.setting('subscription_id');
  const way =
    subscription === undefined ? 'environment' : isSymbolic(subscription) ? 'variable' : 'literal';
  return {
    sure: ['tenant_id', 'environment', 'metadata_host'].map(stated),
    likely: [stated('client_id'), way],
  };
}
