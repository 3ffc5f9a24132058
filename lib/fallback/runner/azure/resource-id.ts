import { Permanent } from '../errors';

export interface ResourceId {
  readonly id: string;
  readonly subscription: string;
  /** The provider's namespace and the top-level type, in lower case. */
  readonly type: string;
  /** The last segment. */
  readonly name: string;
}

const RESOURCE_ID =
  /^\/subscriptions\/([^/]+)\/resourceGroups\/[^/]+\/providers\/([^/]+\/[^/]+)(?:\/[^/]+)*\/([^/]+)$/i;
const DOT_SEGMENT = /\/\.\.?(\/|$)/;

export function parseResourceId(id: string): ResourceId {
  const [, subscription, type, name] = RESOURCE_ID.exec(id) ?? [];
  if (!subscription || !type || !name || DOT_SEGMENT.test(id)) {
    throw new Permanent(
      `"${id}" is not an Azure resource ID.`,
      'Give one of the form /subscriptions/…/resourceGroups/…/providers/…/NAME.',
    );
  }
  return { id, subscription, type: type.toLowerCase(), name };
}

/** A resource or collection at one version of its API, as an address relative to the host. */
export function pathOf(id: string, apiVersion: string): string {
  return `${id.split('/').map(encodeURIComponent).join('/')}?api-version=${encodeURIComponent(apiVersion)}`;
}

export const API_VERSIONS = {
  aks: '2025-10-01',
  extensions: '2024-11-01',
  kusto: '2024-04-13',
  network: '2024-05-01',
  providers: '2021-04-01',
};
