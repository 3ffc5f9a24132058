// What users of the packages write.

type Framework = 'cdktf' | 'cdktn';

interface Dialect {
  readonly style?: 'import' | 'require';
  readonly framework?: Framework;
  /** Whose library and bindings the app loads, where that is not its framework's. */
  readonly packages?: Framework;
}

function source(dialect: Dialect, imports: Record<string, string>, body: string): string {
  const { style = 'require', framework = 'cdktf', packages = framework } = dialect;
  const lines = Object.entries({
    [framework]: 'App, Aspects, TerraformResource, TerraformStack',
    ...imports,
  }).map(([path, names]) => {
    const from = path.replace('PACKAGES', packages);
    return style === 'import'
      ? `import { ${names} } from '${from}';`
      : `const { ${names} } = require('${from}');`;
  });
  return `${lines.join('\n')}
    const app = new App();
    const stack = new TerraformStack(app, 'main');
    ${body}
    app.synth();`;
}

/** An app of a few statements, which may use any of the library's `names`. */
export const app = (names: string, body: string, dialect: Dialect = {}) =>
  source(dialect, { 'PACKAGES-safe-order': names }, body);

/** The main job, and a fallback. */
export const kustoApp = (dialect: Dialect = {}) =>
  source(
    dialect,
    {
      '@PACKAGES/provider-azurerm/lib/provider/index.js': 'AzurermProvider',
      'PACKAGES-safe-order': 'KustoManagedEndpointSet, SafeOrdering',
    },
    `new AzurermProvider(stack, 'azurerm', { features: [{}] });
    const set = new KustoManagedEndpointSet(stack, 'set', {
      cluster: { name: 'logs', resourceGroupName: 'rg' },
      waitUntilIdle: true,
    });
    const accounts = '/subscriptions/s/resourceGroups/rg/providers/Microsoft.Storage/storageAccounts';
    for (const key of ['b', 'a']) set.addStorageAccount(key, { id: accounts + '/' + key });
    Aspects.of(stack).add(new SafeOrdering({ failOn: 'warning' }));`,
  );

/** Its last assertion fails. */
export const assertingApp = (framework: Framework) =>
  source(
    { framework, style: 'import' },
    {
      'PACKAGES-safe-order': 'OperationQueue',
      'PACKAGES-safe-order/testing': 'assertNoFindings, assertWaitsFor',
    },
    `const step = (id: string) => new TerraformResource(stack, id, { terraformResourceType: 'terraform_data' });
    const [a, b] = [step('a'), step('b')];
    OperationQueue.of(stack, 'steps').add(a, b);
    assertNoFindings(stack);
    assertWaitsFor(b, a);
    assertWaitsFor(a, b);`,
  );

/** Two queued steps and a command, none of which needs Azure. */
export const queueApp = (dialect: Dialect = {}) =>
  app(
    'OperationQueue, RetryingCommand, SafeOrdering',
    `for (const id of ['b', 'a']) {
      const step = new TerraformResource(stack, id, { terraformResourceType: 'terraform_data' });
      OperationQueue.of(stack, 'steps').add(step);
    }
    new RetryingCommand(stack, 'greeting', { program: 'node', args: ['-p', '"Ran " + 6 * 7'] });
    SafeOrdering.applyTo(app, { fix: true });`,
    dialect,
  );

/** Builds the compiled examples that lie beside it. */
export const examplesApp = (framework: Framework) => `
  const app = new (require('${framework}').App)();
  for (const file of require('node:fs').readdirSync('examples')) {
    if (file.endsWith('.js')) require('./examples/' + file).build(app);
  }
  app.synth();`;

/** Compiles only if the library's types are the bindings' own, and have not decayed to `any`. */
export const mistyped = (framework: Framework) => `
  import type { NodePoolSettings } from '${framework}-safe-order';
  // @ts-expect-error
  export const settings: NodePoolSettings = { vmSize: 4 };`;

/** Two endpoints of one Kusto cluster, which collide unless the second gets an edge. */
export const kustoHcl = (edge = '') =>
  ['a', 'b']
    .map(
      (name) => `resource "azurerm_kusto_cluster_managed_private_endpoint" "${name}" {
  name                     = "${name}"
  resource_group_name      = "rg"
  cluster_name             = "logs"
  private_link_resource_id = "/subscriptions/s/resourceGroups/rg/providers/Microsoft.Storage/storageAccounts/${name}"
  group_id                 = "blob"
  ${name === 'b' ? edge : ''}
}
`,
    )
    .join('\n');

export const EDGE = 'depends_on = [azurerm_kusto_cluster_managed_private_endpoint.a]';
