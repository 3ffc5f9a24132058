// `cdktf get` writes the published classes again, and their private members make them other types.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import ts from 'typescript';
import { REPOSITORY } from '../support';

const BINDINGS = {
  AzurermProvider: 'provider',
  DataAzurermKubernetesCluster: 'data-azurerm-kubernetes-cluster',
  KubernetesCluster: 'kubernetes-cluster',
  KustoCluster: 'kusto-cluster',
  StorageAccount: 'storage-account',
};

const APP = `
import type { TerraformStack } from 'cdktf';
import * as library from 'cdktf-safe-order';
import type { KubernetesCluster as Published } from '@cdktf/provider-azurerm/lib/kubernetes-cluster';
${Object.entries(BINDINGS)
  .map(([name, file]) => `import type { ${name} } from './generated-${file}';`)
  .join('\n')}

declare const stack: TerraformStack, provider: AzurermProvider, account: StorageAccount;
declare const cluster: KubernetesCluster, found: DataAzurermKubernetesCluster, kusto: KustoCluster;

const lanes = new library.ProviderLanes(stack, 'lanes', { provider, count: 2 });
new library.ZonalNodePoolSet(stack, 'apps', { cluster, name: 'apps', zones: ['1'], lanes });
new library.FluxExtension(stack, 'flux', { cluster: found, provider, dependsOn: [cluster] });
new library.AksAuthorizedIpRanges(stack, 'access', { cluster, ranges: ['20.50.0.4'] });
new library.KustoManagedEndpointSet(stack, 'links', { cluster: kusto }).addStorageAccount('raw', account);
library.OperationQueue.of(stack, cluster.id).add(cluster, kusto);

// @ts-expect-error The control: the copies are other types.
export const published: Published = cluster;
// @ts-expect-error A data source has no ranges to set.
new library.AksAuthorizedIpRanges(stack, 'access', { cluster: found, ranges: [] });
export const dnsPrefixIn = (props: library.AksAuthorizedIpRangesProps) => props.cluster.dnsPrefix;
`;

test('every construct compiles with bindings from cdktf get', () => {
  const app = join(REPOSITORY, 'app.ts');
  const files = new Map([[app, APP]]);
  for (const file of Object.values(BINDINGS)) {
    const published = require.resolve(`@cdktf/provider-azurerm/lib/${file}`).replace(/js$/, 'd.ts');
    files.set(join(REPOSITORY, `generated-${file}.d.ts`), readFileSync(published, 'utf8'));
  }
  const { config } = ts.readConfigFile(join(REPOSITORY, 'tsconfig.json'), ts.sys.readFile);
  const { options } = ts.parseJsonConfigFileContent(config, ts.sys, REPOSITORY);
  const host = ts.createCompilerHost(options);
  host.readFile = (path) => files.get(path) ?? ts.sys.readFile(path);
  host.fileExists = (path) => files.has(path) || ts.sys.fileExists(path);
  const program = ts.createProgram([app], options, host);
  const errors = program.getSemanticDiagnostics(program.getSourceFile(app));
  expect(errors.map((error) => ts.formatDiagnostic(error, host))).toEqual([]);
});
