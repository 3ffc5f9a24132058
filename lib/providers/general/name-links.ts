// By which arguments a type names the resources that it needs.
import type { Resource } from '../../hazards/resource';
import { providerNameOf } from '../../terraform/addresses';
import { groupBy } from '../../terraform/collections';
import { memoized } from '../../terraform/memoized';
import { awsNamedParents } from '../aws/named-parents';
import { azureNamedParents } from '../azure/named-parents';
import { googleNamedParents } from '../google/named-parents';
import { type NamedParent, parent } from '../shared/named-parents';

export const PARENTS: readonly NamedParent[] = [
  ...awsNamedParents,
  ...azureNamedParents,
  ...googleNamedParents,
  parent('consul_acl_policy', { consul_acl_: 'policy policies' }),
  parent(
    'github_repository_environment',
    { github_actions_environment_: 'environment', github_repository_environment_: 'environment' },
    { name: 'environment' },
  ),
  parent('grafana_contact_point', {
    grafana_notification_policy: 'contact_point policy.contact_point policy.policy.contact_point',
    grafana_rule_group: 'rule.notification_settings.contact_point',
  }),
  parent(
    'kubernetes_namespace kubernetes_namespace_v1',
    {
      helm_release: 'namespace',
      kubectl_manifest: 'override_namespace',
      kubernetes_: 'metadata.namespace',
      kubernetes_manifest: 'manifest.metadata.namespace',
    },
    {
      name: 'metadata.name',
      nameIn: (name, child) => (child.flag('create_namespace') ? undefined : name),
    },
  ),
  parent(
    'kubernetes_namespace kubernetes_namespace_v1',
    { kubectl_manifest: 'yaml_body' },
    { name: 'metadata.name', nameIn: namespaceOfManifest },
  ),
  parent('postgresql_database azurerm_postgresql_flexible_server_database google_sql_database', {
    postgresql_: 'database',
  }),
  parent('postgresql_role', { postgresql_: 'role roles owner grant_role' }),
  parent('postgresql_schema', { postgresql_: 'schema' }),
  parent('vault_mount', { vault_: 'backend mount' }, { name: 'path' }),
  parent('vault_auth_backend', { vault_: 'backend' }, { name: 'path' }),
];

/** The `namespace` directly below the first `metadata` of a YAML text. */
function namespaceOfManifest(yaml: string, manifest: Resource): string | undefined {
  if (manifest.has('override_namespace')) return undefined;
  const lines = yaml.replace(/["']/g, '').split('\n');
  const start = lines.findIndex((line) => line.trim() === 'metadata:');
  const indent = /^ +/.exec(lines[start + 1] ?? '')?.[0];
  if (start < 0 || indent === undefined) return undefined;
  const key = `${indent}namespace:`;
  const line = lines
    .slice(start + 1)
    .find((each) => each.startsWith(key) || !each.startsWith(indent));
  return line?.startsWith(key) ? line.slice(key.length).trim() : undefined;
}

/** The first entry for each type. */
const PARENTS_BY_TYPE = new Map(
  PARENTS.toReversed().flatMap((how) => how.types.map((type) => [type, how] as const)),
);

/** These have rules of their own, which know more. */
const COVERED_ELSEWHERE = /^(maas_|github_repository$)/;

/** One argument by which a type can name resources of another. */
export interface Link {
  readonly path: string;
  /** The first step of that path. */
  readonly argument: string;
  readonly parentType: string;
  readonly how: Pick<NamedParent, 'name' | 'nameIn'>;
}

export const linksOf = memoized((type: string): readonly Link[] =>
  [...listedLinks(type), ...conventionalLinks(type)].filter(
    ({ parentType, how }) => parentType !== type || how.name === 'id' || how.nameIn !== undefined,
  ),
);

/** How a data source names the resource that it reads. */
export function linkToTwin(type: string): Link {
  const { name = 'name' } = PARENTS_BY_TYPE.get(type) ?? {};
  return name === 'id' ? link('name', type, {}) : link(name, type, { name });
}

function link(path: string, parentType: string, how: Link['how']): Link {
  return { path, argument: path.replace(/\..*/, ''), parentType, how };
}

const LISTED_BY_PROVIDER = groupBy(
  PARENTS.flatMap((how) =>
    Object.entries(how.namedBy).map(([start, paths]) => ({ start, paths, how })),
  ),
  ({ start }) => providerNameOf(start),
);

function listedLinks(type: string): Link[] {
  const listed = LISTED_BY_PROVIDER.get(providerNameOf(type)) ?? [];
  return listed
    .filter(({ start }) => type.startsWith(start))
    .flatMap(({ paths, how }) =>
      paths.flatMap((path) => how.types.map((parentType) => link(path, parentType, how))),
    );
}

/** On any provider, an `x_cluster_node` names its `x_cluster` by `cluster` or `cluster_name`. */
function conventionalLinks(type: string): Link[] {
  const words = type.split('_');
  return words.slice(1, -1).flatMap((word, at) => {
    const parentType = words.slice(0, at + 2).join('_');
    if (PARENTS_BY_TYPE.has(parentType) || COVERED_ELSEWHERE.test(parentType)) return [];
    return [word, `${word}_name`].map((path) => link(path, parentType, {}));
  });
}
