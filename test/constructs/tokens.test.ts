import { Fn, TerraformHclModule, type TerraformStack, Token } from 'cdktf';
import {
  FluxExtension,
  KustoManagedEndpointSet,
  OperationQueue,
  ZonalNodePoolSet,
} from 'cdktf-safe-order';
import { aksClusterId, storageAccountId } from '../support';
import { newStack, step, synthesize, variable } from '../support/stacks';
import { type Tokens, WITH_TOKENS } from './token-props';

const cluster = { id: aksClusterId('aks') };
const kusto = { name: 'logs', resourceGroupName: 'rg' };

const UNTYPED: Record<string, (stack: TerraformStack, name: string) => unknown> = {
  'variable.value': (stack, name) => variable(stack, name).value,
  'module.get': (stack, name) =>
    new TerraformHclModule(stack, name, { source: 'example/values/any' }).get('value'),
  'Fn.lookup': (stack, name) => Fn.lookup(variable(stack, name).value, 'value'),
};

function typed(token: unknown, value: unknown) {
  if (Array.isArray(value)) return Token.asList(token);
  if (typeof value === 'number') return Token.asNumber(token);
  if (typeof value === 'boolean') return token;
  return typeof value === 'object' && value ? Token.asStringMap(token) : Token.asString(token);
}

describe.each(Object.entries(UNTYPED))('%s', (_, untyped) => {
  test.each(Object.entries(WITH_TOKENS))('serves %s as a typed token does', (_, declare) => {
    const [loose, strict] = [(token) => token, typed].map((cast) => {
      const { stack } = newStack();
      const names: string[] = [];
      const the = (value: unknown) =>
        cast(untyped(stack, `v${names.push('')}_`), value) as ReturnType<Tokens>;
      declare(stack, the);
      const { resource, locals } = synthesize(stack).json;
      const text = JSON.stringify([resource, locals], null, 1);
      expect(names.map((_, n) => `v${n + 1}_`).filter((name) => !text.includes(name))).toEqual([]);
      return text;
    });
    expect(loose).toBe(strict);
  });

  test('serves as the key of a queue', () => {
    const { stack } = newStack();
    const key = untyped(stack, 'parent') as string;
    const members = ['a', 'b'].map((id) => step(stack, id));
    for (const member of members) OperationQueue.of(stack, key).add(member);
    expect(synthesize(stack).takeTurns(members)).toBe(true);
  });

  test('serves as the ID to import', () => {
    const { stack } = newStack();
    new FluxExtension(stack, 'flux', { cluster, importId: untyped(stack, 'live') as string });
    expect(synthesize(stack).json.import).toMatchObject([{ id: expect.stringContaining('live') }]);
  });
});

describe('a switch refuses a token, which would count as true', () => {
  const pools = { cluster, name: 'apps', zones: ['1'] };
  const account = { id: storageAccountId('raw') };
  const declare = {
    pools: (stack, props) => new ZonalNodePoolSet(stack, 'it', { ...pools, ...props }),
    flux: (stack, props) => new FluxExtension(stack, 'it', { cluster, ...props }),
    kusto: (stack, props) => new KustoManagedEndpointSet(stack, 'it', { cluster: kusto, ...props }),
    endpoint: (stack, props) => declare.kusto(stack, {}).addStorageAccount('raw', account, props),
  };

  test.each([
    ['pools', 'createBeforeDestroy'],
    ['pools', 'waitUntilIdle'],
    ['flux', 'uninstall'],
    ['flux', 'waitUntilIdle'],
    ['kusto', 'approve'],
    ['kusto', 'waitUntilIdle'],
    ['endpoint', 'approve'],
    ['endpoint', 'bringBlob'],
  ])('%s: %s', (construct, prop) => {
    const { stack } = newStack();
    expect(() => declare[construct](stack, { [prop]: variable(stack).value })).toThrow(
      `test/it: ${prop} is a token. It decides what is synthesized`,
    );
  });

  test('and so does the block of timeouts', () => {
    const { stack } = newStack();
    expect(() => declare.flux(stack, { timeouts: variable(stack).value })).toThrow('It is a block');
  });
});

test('a hand-written ${…} is evaluated, except in the props that the pages call text', () => {
  const { stack } = newStack();
  const written = '${var.env}';
  const text = { key: written };
  const { pools } = new ZonalNodePoolSet(stack, 'apps', {
    cluster,
    name: 'apps',
    zones: ['1'],
    vmSize: written,
    tags: text,
    nodeLabels: text,
    nodeTaints: [written],
  });
  const flux = new FluxExtension(stack, 'flux', {
    cluster,
    version: written,
    configurationSettings: text,
    configurationProtectedSettings: text,
  });
  const configuration = flux.addConfiguration('platform', {
    name: written,
    namespace: written,
    gitRepository: { url: written, referenceType: 'branch', referenceValue: written },
    kustomizations: [{ name: 'base', path: written }],
  });
  const endpoint = new KustoManagedEndpointSet(stack, 'set', { cluster: kusto }).addEndpoint(
    'raw',
    {
      targetResourceId: written,
      groupId: written,
      requestMessage: written,
    },
  );
  const { body } = synthesize(stack);
  const argumentsWith = (pattern: RegExp) =>
    [pools[0], flux.extension, configuration, endpoint].map((resource) =>
      Object.keys(body(resource)).filter((name) =>
        pattern.test(JSON.stringify(body(resource)[name])),
      ),
    );
  expect(argumentsWith(/"\$\{var/)).toEqual([
    ['vm_size'],
    ['lifecycle', 'version'],
    ['name'],
    ['group_id', 'private_link_resource_id'],
  ]);
  expect(argumentsWith(/"\$\$\{var/)).toEqual([
    ['node_labels', 'node_taints', 'tags'],
    ['configuration_protected_settings', 'configuration_settings'],
    ['git_repository', 'kustomizations', 'namespace'],
    ['request_message'],
  ]);
});
