// One synthesis of an app as teams write them: `node synthesize-app.mjs SHAPE COUNT OUTDIR [reviewed]`.
// Plain JavaScript, so that no compiler weighs on its time.
import { createRequire } from 'node:module';

const require = createRequire(import.meta.url);
const [shape, count, outdir, isReviewed] = process.argv.slice(2);
const {
  App,
  Fn,
  TerraformIterator,
  TerraformOutput,
  TerraformStack,
  TerraformVariable,
} = require('cdktf');
const { Construct } = require('constructs');
const binding = (name) => require(`@cdktf/provider-azurerm/lib/${name}`);
const { AzurermProvider } = binding('provider');
const { DataAzurermClientConfig } = binding('data-azurerm-client-config');
const { KeyVault } = binding('key-vault');
const { KeyVaultAccessPolicyA } = binding('key-vault-access-policy');
const { KeyVaultSecret } = binding('key-vault-secret');
const { KustoCluster } = binding('kusto-cluster');
const { KustoClusterManagedPrivateEndpoint: Endpoint } = binding(
  'kusto-cluster-managed-private-endpoint',
);
const { PublicIp } = binding('public-ip');
const { ResourceGroup } = binding('resource-group');
const { StorageAccount } = binding('storage-account');
const { StorageContainer } = binding('storage-container');
const { Subnet } = binding('subnet');
const { VirtualNetwork } = binding('virtual-network');
const library = isReviewed && require('cdktf-safe-order');

/** Each shape declares about this many resources in each resource group. */
const GROUP = 20;

const range = (length) => Array.from({ length }, (_, n) => n);
const within = (group) => ({ resourceGroupName: group.name, location: group.location });
const account = (scope, group, name) =>
  new StorageAccount(scope, name, {
    name,
    ...within(group),
    accountTier: 'Standard',
    accountReplicationType: 'LRS',
    tags: { team: 'data' },
  });

const SHAPES = {
  /** A stack for each Kusto cluster, with one hazard. */
  stacks(scope, group, n) {
    const sku = { name: 'Standard_D11_v2', capacity: 2 };
    const cluster = new KustoCluster(scope, 'cluster', { name: `c${n}`, ...within(group), sku });
    for (const each of range(9)) {
      new Endpoint(scope, `endpoint${each}`, {
        name: `endpoint${each}`,
        clusterName: cluster.name,
        resourceGroupName: group.name,
        groupId: 'blob',
        privateLinkResourceId: account(scope, group, `account${n}x${each}`).id,
      });
    }
  },

  /** Small resources that no rule is about. */
  unrelated(scope, group) {
    for (const each of range(GROUP - 1)) {
      new PublicIp(scope, `address${each}`, {
        name: `address${each}`,
        ...within(group),
        allocationMethod: 'Static',
        zones: ['1', '2'],
        tags: { team: 'web', environment: 'prod' },
      });
    }
  },

  /** Many types, with variables, functions and a loop, and with three hazards. */
  mixed(scope, group, n) {
    const environment = new TerraformVariable(scope, 'environment', { default: 'prod' });
    const network = new VirtualNetwork(scope, 'network', {
      name: `network-${environment.stringValue}`,
      ...within(group),
      addressSpace: ['10.0.0.0/16'],
    });
    for (const each of range(4)) {
      new Subnet(scope, `subnet${each}`, {
        name: `subnet${each}`,
        resourceGroupName: group.name,
        virtualNetworkName: each === 0 ? 'network-prod' : network.name,
        addressPrefixes: [Fn.cidrsubnet('10.0.0.0/16', 8, each)],
      });
    }

    const { tenantId, objectId } = new DataAzurermClientConfig(scope, 'client');
    const vault = new KeyVault(scope, 'vault', {
      name: `vault${n}`,
      ...within(group),
      skuName: 'standard',
      tenantId,
    });
    const secretPermissions = ['Get', 'Set'];
    new KeyVaultAccessPolicyA(scope, 'policy', {
      keyVaultId: vault.id,
      tenantId,
      objectId,
      secretPermissions,
    });
    for (const name of range(4).map((each) => `secret${each}`))
      new KeyVaultSecret(scope, name, { name, keyVaultId: vault.id, value: 'text' });

    const storage = account(scope, group, `account${n}`);
    for (const name of range(3).map((each) => `container${each}`)) {
      new StorageContainer(scope, name, {
        name,
        storageAccountId: storage.id,
        lifecycle: { ignoreChanges: ['metadata'] },
        dependsOn: [vault],
      });
    }
    const target = {
      clusterName: `cluster${n}`,
      resourceGroupName: group.name,
      groupId: 'blob',
      privateLinkResourceId: storage.id,
    };
    const names = TerraformIterator.fromList(['a', 'b']);
    new Endpoint(scope, 'endpoints', { forEach: names, name: names.value, ...target });
    new Endpoint(scope, 'endpoint', { name: 'c', ...target });
    new TerraformOutput(scope, 'account', { value: storage.id });
  },
};

const start = performance.now();
const app = new App({ outdir });
function newStack(name) {
  const stack = new TerraformStack(app, name);
  new AzurermProvider(stack, 'azurerm', { features: [{}] });
  return stack;
}
const shared = shape === 'stacks' ? undefined : newStack('bench');
for (const n of range(count / GROUP)) {
  const scope = shared ? new Construct(shared, `part${n}`) : newStack(`stack${n}`);
  SHAPES[shape](
    scope,
    new ResourceGroup(scope, 'group', { name: `group${n}`, location: 'westeurope' }),
    n,
  );
}
if (library) library.SafeOrdering.applyTo(app);
app.synth();
console.log(JSON.stringify({ time: performance.now() - start }));
