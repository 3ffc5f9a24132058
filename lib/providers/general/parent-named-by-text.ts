// A resource that spells its parent's name, and does not refer to it, gets no order from Terraform.
import type { Inventory } from '../../hazards/inventory';
import type { Resource } from '../../hazards/resource';
import { mustFollow, type Rule } from '../../hazards/rule';
import { groupBy } from '../../terraform/collections';
import { awsNamedParents } from '../aws/named-parents';
import { azureNamedParents } from '../azure/named-parents';
import { googleNamedParents } from '../google/named-parents';
import { type NamedParent, parent } from '../shared/named-parents';
import { isNew, waitsFor } from '../shared/selectors';

const PARENTS: readonly NamedParent[] = [
  ...awsNamedParents,
  ...azureNamedParents,
  ...googleNamedParents,
  parent('consul_acl_policy', { consul_acl_: 'policy policies' }),
  parent(
    'kubernetes_namespace kubernetes_namespace_v1',
    { kubernetes_: 'metadata.namespace', helm_release: 'namespace' },
    {
      name: 'metadata.name',
      nameIn: (name, child) => (child.flag('create_namespace') ? undefined : name),
    },
  ),
  parent('postgresql_database', { postgresql_: 'database' }),
  parent('postgresql_role', { postgresql_: 'role roles owner grant_role' }),
  parent('postgresql_schema', { postgresql_: 'schema' }),
  parent('vault_mount', { vault_: 'backend mount' }, { name: 'path' }),
  parent('vault_auth_backend', { vault_: 'backend' }, { name: 'path' }),
];

/** These have rules of their own, which know more. */
const COVERED_ELSEWHERE = /^(maas_|github_repository$)/;

/** Equal names are different things if both resources set one of these, and differently. */
const PLACES = [
  'account_name',
  'cluster_name',
  'database',
  'event_bus_name',
  'namespace',
  'namespace_name',
  'project',
  'region',
  'resource_group_name',
  'storage_account_name',
];

/** One argument by which a type can name resources of another. */
interface Link {
  readonly path: string;
  readonly parentType: string;
  readonly how: Pick<NamedParent, 'name' | 'nameIn'>;
}

/** What one root module declares, indexed on demand. */
class Declared {
  private readonly blocksByType;
  private readonly links = new Map<string, readonly Link[]>();
  private readonly indexes = new Map<string, Map<string, Resource[]>>();

  constructor(private readonly inventory: Inventory) {
    const blocks = [...inventory.estate.blocks.values()].filter(({ kind }) => kind === 'resource');
    this.blocksByType = groupBy(blocks, ({ type }) => type);
  }

  parentsSpelledBy(child: Resource): Resource[] {
    const { dependencies } = child.block;
    const refersToAll = ({ parentType }: Link) =>
      this.blocksByType.get(parentType)?.every(({ address }) => dependencies.includes(address));
    // Most resources refer to their parent, and that needs no value to tell.
    return this.linksOf(child.type)
      .filter((link) => !refersToAll(link))
      .flatMap((link) => child.texts(link.path).flatMap((text) => this.named(text, link, child)))
      .filter((each) => each.block !== child.block && isInSamePlace(child, each));
  }

  private named(text: string, { parentType, how }: Link, child: Resource): readonly Resource[] {
    const { name = 'name', nameIn } = how;
    const keyOf = (spelled: string, of: Resource) =>
      name === 'id' ? this.inventory.keyOf(spelled, of) : spelled;
    let index = this.indexes.get(`${parentType} ${name}`);
    if (!index) {
      const created = this.inventory.resources(parentType).filter(isCreated);
      index = groupBy(created, (each) =>
        keyOf(name === 'id' ? each.id : (each.text(name) ?? ''), each),
      );
      this.indexes.set(`${parentType} ${name}`, index);
    }
    const spelled = nameIn ? nameIn(text, child) : text;
    return (spelled === undefined ? undefined : index.get(keyOf(spelled, child))) ?? [];
  }

  private linksOf(type: string): readonly Link[] {
    let links = this.links.get(type);
    if (!links) {
      links = [...listedLinks(type), ...conventionalLinks(type)].filter(
        ({ parentType }) => this.blocksByType.has(parentType) && parentType !== type,
      );
      this.links.set(type, links);
    }
    return links;
  }
}

function listedLinks(type: string): Link[] {
  return PARENTS.flatMap((how) =>
    Object.entries(how.namedBy)
      .flatMap(([start, paths]) => (type.startsWith(start) ? paths : []))
      .flatMap((path) => how.types.map((parentType) => ({ path, parentType, how }))),
  );
}

/** On any provider, an `x_cluster_node` names its `x_cluster` by `cluster` or `cluster_name`. */
function conventionalLinks(type: string): Link[] {
  const words = type.split('_');
  return words.slice(1, -1).flatMap((word, at) => {
    const parentType = words.slice(0, at + 2).join('_');
    const isListed = PARENTS.some(({ types }) => types.includes(parentType));
    if (isListed || COVERED_ELSEWHERE.test(parentType)) return [];
    return [word, `${word}_name`].map((path) => ({ path, parentType, how: {} }));
  });
}

function isCreated(resource: Resource): boolean {
  const { instance, block } = resource;
  const isImported = (block.plannedAfter?.length ?? 0) > 0;
  return (instance.action ?? 'create') === 'create' && isNew(resource) && !isImported;
}

function isInSamePlace(child: Resource, other: Resource): boolean {
  const aliasOf = ({ provider }: Resource) => /provider\.[\w-]+(.*)$/.exec(provider)?.[1];
  const differsIn = (place: string) =>
    other.has(place) && child.has(place) && other.text(place) !== child.text(place);
  return aliasOf(child) === aliasOf(other) && !PLACES.some(differsIn);
}

const declarations = new WeakMap<Inventory, Declared>();
const keyOf = ({ inventory, instance }: Resource) => `${inventory.name} ${instance.address}`;

function unawaitedParents(child: Resource): string[] {
  const declared = declarations.get(child.inventory) ?? new Declared(child.inventory);
  declarations.set(child.inventory, declared);
  const parents = declared.parentsSpelledBy(child);
  // Several of one name and type are alternatives, or differ in a way that we do not know.
  return [...groupBy(parents, (each) => `${each.type} ${each.text('name') ?? each.id}`).values()]
    .filter((namesakes) => !namesakes.some((each) => waitsFor(child, each)))
    .flatMap((namesakes) => namesakes.map(keyOf));
}

export const parentNamedByText: Rule = {
  id: 'parent-named-by-text',
  severity: 'warning',
  cause:
    'It spells the name of something that the same configuration creates. Only a reference makes Terraform wait, so the first apply can start both at once.',
  remedy: 'Refer to the attribute that holds the name, or add the resource to depends_on.',
  reports: ['canonical/terraform-provider-maas#12', 'cattle-ops/terraform-aws-gitlab-runner#591'],
  checks: [
    mustFollow({
      dependents: { '*': unawaitedParents },
      prerequisites: { '*': keyOf },
      reverseIsSafe: true,
      sharesFinding: true,
    }),
  ],
};
