import { KustoCluster } from '@cdktf/provider-azurerm/lib/kusto-cluster';
import { KustoManagedEndpointSet } from '../../../lib';
import {
  KUSTO_ENDPOINT,
  kustoClusterId,
  LOCATION,
  RESOURCE_GROUP,
  storageAccountId,
} from '../../support';
import { stateOfConnection } from '../../support/arm/services/private-links';
import { faultsAmong, renamings, type Renamable, type Subject } from './subject';

interface Endpoint {
  key: string;
  account: string;
  groupId?: string;
  renamedFrom?: string;
  requestMessage?: string;
  name?: string;
  region?: string;
}

interface Code extends Renamable {
  endpoints: Endpoint[];
  requestMessage?: string;
  waitUntilIdle?: boolean;
  approve?: boolean;
  timeouts?: { create: string };
  /** The first endpoint takes over a live one of another name, on a cluster that is found. */
  imports?: boolean;
  isFound?: boolean;
  /** Another value replaces the cluster. */
  zones?: string[];
  /** The edit asks for another endpoint in the place of one. */
  replaces?: boolean;
}

const replacing = (edit: (code: Code, step: number) => unknown) => (code: Code, step: number) => {
  edit(code, step);
  code.replaces = true;
};
const first =
  (props: (step: number, old: Endpoint) => Partial<Endpoint>) => (code: Code, step: number) =>
    Object.assign(code.endpoints[0], props(step, code.endpoints[0]));

const start: Code = {
  id: 'links',
  endpoints: [
    { key: 'raw', account: 'raw' },
    { key: 'lake', account: 'lake', groupId: 'dfs' },
  ],
};
const legacyId = (cluster: string) => `${kustoClusterId(cluster)}/managedPrivateEndpoints/legacy`;

export const kusto: Subject<Code> = {
  title: 'endpoints',
  starts: {
    'blob and dfs': start,
    approved: { ...start, approve: true },
    imported: { ...start, imports: true, isFound: true },
  },
  edits: {
    ...renamings,
    nothing: () => undefined,
    'key with renamedFrom': first((step, old) => ({ key: `moved${step}`, renamedFrom: old.key })),
    'new key': first((step) => ({ key: `other${step}` })),
    account: replacing(first((step) => ({ account: `account${step}` }))),
    groupId: replacing(first((_, old) => ({ groupId: old.groupId ? undefined : 'queue' }))),
    name: replacing(first((step) => ({ name: `stated${step}` }))),
    region: replacing(first((step) => ({ region: ['westeurope', 'northeurope'][step % 2] }))),
    requestMessage: first((step) => ({ requestMessage: `Step ${step}.` })),
    "the set's requestMessage": (code, step) => (code.requestMessage = `Step ${step}.`),
    waitUntilIdle: (code) => (code.waitUntilIdle = !code.waitUntilIdle),
    approve: (code) => (code.approve = !code.approve),
    timeouts: (code, step) => (code.timeouts = { create: `${step}h` }),
    add: ({ endpoints }, step) => endpoints.push({ key: `more${step}`, account: `more${step}` }),
    'a blob endpoint beside the dfs one': ({ endpoints }) => {
      if (endpoints.filter(({ account }) => account === 'lake').length === 1)
        endpoints.push({ key: 'files', account: 'lake' });
    },
    'remove that blob endpoint': (code) =>
      (code.endpoints = code.endpoints.filter(({ key }) => key !== 'files')),
    'replace the cluster': replacing((code) => (code.zones = code.zones ? undefined : ['1'])),
  },
  settle(code) {
    for (const each of [code, ...code.endpoints]) delete each.renamedFrom;
    delete code.replaces;
    delete code.imports;
  },

  seed({ name, arm }, { imports }) {
    if (!imports) return;
    arm.seed(kustoClusterId(name));
    const properties = { privateLinkResourceId: storageAccountId(`${name}raw`), groupId: 'blob' };
    arm.seed(legacyId(name), { properties });
  },

  declare(stack, { name }, { id, renamedFrom, endpoints, zones, imports, isFound, ...props }) {
    const place = { name, resourceGroupName: RESOURCE_GROUP };
    const sku = { name: 'Standard_E2ads_v5', capacity: 2 };
    const set = new KustoManagedEndpointSet(stack, `${name}-${id}`, {
      ...props,
      cluster: isFound
        ? place
        : new KustoCluster(stack, name, { ...place, zones, sku, location: LOCATION }),
      renamedFrom: renamedFrom && `${name}-${renamedFrom}`,
    });
    for (const [index, { key, account, ...options }] of endpoints.entries()) {
      const importId = imports && index === 0 ? legacyId(name) : undefined;
      set.addStorageAccount(
        key,
        { id: storageAccountId(name + account) },
        { ...options, importId },
      );
    }
  },

  watch: ({ name, arm }, before) => {
    const pending = ({ endpoints }: Code) =>
      endpoints
        .flatMap(({ account }) =>
          arm.store.list(`${storageAccountId(name + account)}/privateEndpointConnections`),
        )
        .filter(({ id }) => stateOfConnection(arm, id).status === 'Pending')
        .map(({ id }) => id);
    const pendingBefore = pending(before);
    return {
      faults(after) {
        const parent = kustoClusterId(name);
        const live = arm.store
          .list(`${parent}/managedPrivateEndpoints`)
          .map(({ properties }) => `${properties.privateLinkResourceId} ${properties.groupId}`);
        const wanted = new Set(
          [...after.endpoints, { account: 'lake', groupId: 'blob' }].map(
            ({ account, groupId = 'blob' }) => `${storageAccountId(name + account)} ${groupId}`,
          ),
        );
        const deletes = arm.history({ parent, kind: 'delete', type: KUSTO_ENDPOINT });
        return faultsAmong({
          [`unasked: ${deletes}`]: !after.replaces && deletes.length > 0,
          'the endpoints are not those of the code':
            live.sort().join() !== [...wanted].sort().join(),
          'a new connection was not approved':
            after.approve === true && pending(after).some((id) => !pendingBefore.includes(id)),
          'operations overlapped': arm.overlaps({ parent }).length > 0,
        });
      },
    };
  },
};
