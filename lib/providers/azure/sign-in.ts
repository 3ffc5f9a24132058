import type { Resource } from '../../hazards/resource';
import { isSymbolic } from '../../terraform/symbols';

/** No subscription lies in two tenants, or in two clouds. */
const SURE_SIGNS = ['tenant_id', 'environment', 'metadata_host'];

/**
 * Whether the providers of two resources lead to different subscriptions, where these are not both
 * stated. Two tenants or clouds surely do. Two identities likely do, and so do two providers that come
 * by their subscription in different ways: the stacks of one environment are set up alike.
 */
export function signInsDiffer(one: Resource, other: Resource): 'surely' | 'likely' | undefined {
  if (![one, other].every(isAzure)) return undefined;
  const differs = (name: string) => {
    const [a, b] = [one, other].map((resource) => resource.setting(name)?.toLowerCase());
    return a !== undefined && b !== undefined && a !== b && !isSymbolic(a + b);
  };
  if (SURE_SIGNS.some(differs)) return 'surely';
  return differs('client_id') || wayOf(one) !== wayOf(other) ? 'likely' : undefined;
}

export function isAzure({ type }: Resource): boolean {
  return /^az(urerm|api)_/.test(type);
}

function wayOf(resource: Resource): string {
  const subscription = resource.setting('subscription_id');
  if (subscription === undefined) return 'from the environment';
  return isSymbolic(subscription) ? 'from a variable' : 'stated';
}
