import { KustoCluster } from '@cdktf/provider-azurerm/lib/kusto-cluster';
import { KustoManagedEndpointSet } from '../../../lib';
import {
  KUSTO_ENDPOINT,
  kustoClusterId,
  LOCATION,
  RESOURCE_GROUP,
  storageAccountId,
} from '../../support';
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

export const kusto: Subject<Code> = {
  title: 'endpoints',
  starts: {
    'blob and dfs': {
      id: 'links',
      endpoints: [
        { key: 'raw', account: 'raw' },
        { key: 'lake', account: 'lake', groupId: 'dfs' },
      ],
    },
  },
  edits: {
    ...renamings,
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
  },

  declare(
    stack,
    { name },
    { id, renamedFrom, endpoints, zones, approve, requestMessage, waitUntilIdle, timeouts },
  ) {
    const cluster = new KustoCluster(stack, name, {
      name,
      zones,
      location: LOCATION,
      resourceGroupName: RESOURCE_GROUP,
      sku: { name: 'Standard_E2ads_v5', capacity: 2 },
    });
    const set = new KustoManagedEndpointSet(stack, `${name}-${id}`, {
      ...{ cluster, approve, requestMessage, waitUntilIdle, timeouts },
      renamedFrom: renamedFrom && `${name}-${renamedFrom}`,
    });
    for (const { key, account, ...options } of endpoints)
      set.addStorageAccount(key, { id: storageAccountId(account) }, options);
  },

  watch: ({ name, arm }) => ({
    faults({ endpoints, replaces }) {
      const parent = kustoClusterId(name);
      const live = arm.store
        .list(`${parent}/managedPrivateEndpoints`)
        .map(({ properties }) => `${properties.privateLinkResourceId} ${properties.groupId}`);
      const wanted = new Set(
        [...endpoints, { account: 'lake', groupId: 'blob' }].map(
          ({ account, groupId = 'blob' }) => `${storageAccountId(account)} ${groupId}`,
        ),
      );
      const deletes = arm.history({ parent, kind: 'delete', type: KUSTO_ENDPOINT });
      return faultsAmong({
        [`unasked: ${deletes}`]: !replaces && deletes.length > 0,
        'the endpoints are not those of the code': live.sort().join() !== [...wanted].sort().join(),
        'operations overlapped': arm.overlaps({ parent }).length > 0,
      });
    },
  }),
};
