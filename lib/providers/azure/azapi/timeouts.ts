import { picksVersionIn } from '../../../hazards/versions';
import type { Estate } from '../../../terraform/estate';

/** The arguments of the `timeouts` block that every resource of azapi has. */
export const AZAPI_TIMEOUTS = ['create', 'delete', 'read', 'update'] as const;

/** Earlier releases lack `update`. */
export function hasAzapiTimeouts({ azapi }: Estate['providerVersions']): boolean {
  return picksVersionIn(azapi, { from: '1.14.0' });
}
