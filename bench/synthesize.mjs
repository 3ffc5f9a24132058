// One synthesis in a process of its own: `node synthesize.mjs STYLE COUNT QUEUE_LENGTH OUTDIR`.
// Plain JavaScript, so that no compiler weighs on its time or memory.
import { createRequire } from 'node:module';

const require = createRequire(import.meta.url);
const [style, count, queueLength, outdir] = process.argv.slice(2);
const { App, Aspects, TerraformStack } = require('cdktf');
const { Construct } = require('constructs');
const { AzurermProvider } = require('@cdktf/provider-azurerm/lib/provider');
const {
  KustoClusterManagedPrivateEndpoint,
} = require('@cdktf/provider-azurerm/lib/kusto-cluster-managed-private-endpoint');
const { NullProvider } = require('@cdktf/provider-null/lib/provider');
const { Resource: NullResource } = require('@cdktf/provider-null/lib/resource');
const library = ['library', 'reviewed', 'repaired'].includes(style) && require('cdktf-safe-order');
const isChained = style === 'chained';

const ACCOUNTS = '/subscriptions/s/resourceGroups/rg/providers/Microsoft.Storage/storageAccounts';
const TIMEOUTS = { create: '60m', update: '60m', delete: '60m' };
const LIFECYCLE = { ignoreChanges: ['name', 'private_link_resource_region'] };
const keys = Array.from({ length: Number(queueLength) }, (_, n) => `account${10_000 + n}`);

function withLibrary(stack, name) {
  const cluster = { name, resourceGroupName: 'rg' };
  const set = new library.KustoManagedEndpointSet(stack, name, { cluster });
  for (const key of keys) set.addStorageAccount(key, { id: `${ACCOUNTS}/${key}` });
}

function byHand(stack, clusterName) {
  const scope = new Construct(stack, clusterName);
  const anchor =
    isChained && new NullResource(scope, 'anchor', { lifecycle: { createBeforeDestroy: true } });
  let previous = anchor;
  const members = keys.map((name) => {
    previous = new KustoClusterManagedPrivateEndpoint(scope, name, {
      name,
      clusterName,
      resourceGroupName: 'rg',
      privateLinkResourceId: `${ACCOUNTS}/${name}`,
      groupId: 'blob',
      timeouts: TIMEOUTS,
      lifecycle: isChained ? LIFECYCLE : undefined,
      dependsOn: anchor ? [previous] : undefined,
    });
    return `${previous.terraformResourceType}.${previous.friendlyUniqueId}`;
  });
  if (anchor) anchor.triggers = { members: members.join() };
}

const start = performance.now();
const app = new App({ outdir });
const stack = new TerraformStack(app, 'bench');
new AzurermProvider(stack, 'azurerm', { features: [{}] });
if (isChained) new NullProvider(stack, 'null');
for (let n = 0; n < count / queueLength; n++) {
  if (style === 'library') withLibrary(stack, `cluster${n}`);
  else byHand(stack, `cluster${n}`);
}
if (style === 'reviewed' || style === 'repaired') {
  Aspects.of(stack).add(new library.SafeOrdering({ fix: style === 'repaired' }));
}
app.synth();
console.log(
  JSON.stringify({
    time: performance.now() - start,
    memory: process.resourceUsage().maxRSS / 1024,
  }),
);
