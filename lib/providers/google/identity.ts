// A parent is a resource name such as `projects/P/topics/T`, in which the project is the realm.
import { ANY_REALM, type Identity } from '../../hazards/provider';
import type { Resource } from '../../hazards/resource';
import type { Configured } from '../../terraform/estate';

const API_PREFIX = /^(https:)?\/\/[\w.]+googleapis\.com\/(.*?\/)??(?=projects\/)/;
const PROJECT = /^projects\/([^/]+)\//;

export const NETWORKS = 'global/networks';
export const TOPICS = 'topics';

/** By type, the argument that holds its parent, or none for its project; and its collection. */
const COLLECTIONS: Readonly<Record<string, readonly [string | undefined, string]>> = {
  google_apigee_envgroup: ['org_id', 'envgroups'],
  google_apigee_instance: ['org_id', 'instances'],
  google_compute_network: [undefined, NETWORKS],
  google_kms_crypto_key: ['key_ring', 'cryptoKeys'],
  google_pubsub_topic: [undefined, TOPICS],
};

export function projectOf(from: Configured, argument = 'project'): string {
  const project = from.argument(argument) ?? from.setting('project') ?? ANY_REALM;
  return project.startsWith('projects/') ? project : `projects/${project}`;
}

/** Selects what these arguments give by its full name, its link, or its name in the resource's project. */
export function inProject(
  collection: string,
  ...paths: string[]
): (resource: Resource) => string[] {
  return (resource) =>
    paths
      .flatMap((path) => resource.texts(path))
      .map((text) =>
        text.includes('/') ? text : `${projectOf(resource.configured)}/${collection}/${text}`,
      );
}

export const googleIdentity: Identity = {
  computed(type, attribute, from) {
    if (type === 'google_project' && attribute === 'id') return projectOf(from, 'project_id');
    if (attribute === (type === 'google_project' ? 'project_id' : 'project'))
      return from.setting('project');
    const entry = Object.hasOwn(COLLECTIONS, type) ? COLLECTIONS[type] : undefined;
    if (!entry || !['id', 'self_link'].includes(attribute)) return undefined;
    const [argument, collection] = entry;
    const parent = argument === undefined ? projectOf(from) : from.argument(argument);
    const name = from.argument('name');
    return parent && name && `${parent}/${collection}/${name}`;
  },

  parentOf(selected) {
    const path = selected.replace(API_PREFIX, '');
    return {
      key: path.replace(PROJECT, `projects/${ANY_REALM}/`),
      name: path.slice(path.lastIndexOf('/') + 1),
      realm: [PROJECT.exec(path)?.[1] ?? ANY_REALM],
    };
  },
};
