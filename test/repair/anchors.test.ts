import { KustoClusterManagedPrivateEndpoint } from '@cdktf/provider-azurerm/lib/kusto-cluster-managed-private-endpoint';
import { Aspects, Fn, Testing } from 'cdktf';
import { SafeOrdering } from 'cdktf-safe-order';
import { check, endpoint, ENDPOINT, endpoints, folder, safeOrder } from '../cli/harness';
import { endpointHcl, hcl, repaired, waitsFor } from '../cli/hcl';
import { repair } from '../support/repair';
import { newStack } from '../support/stacks';

/** What earlier releases wrote in native syntax too. */
const replacedAnchor = (name: string) => `resource "null_resource" "${name}" {
  triggers = { members = "${ENDPOINT}.a,${ENDPOINT}.b" }

  lifecycle {
    create_before_destroy = true
  }
}
`;
const anchoredPair = (name: string, cluster = '"telemetry"') =>
  hcl(
    endpointHcl('a', cluster, `depends_on = [null_resource.${name}]`),
    endpointHcl('b', cluster, waitsFor('a')),
    replacedAnchor(name),
  );
const NAME = 'safe_order_anchor_telemetry_f4aa94c7';

describe('a null_resource anchor in source', () => {
  const call = (more: string) =>
    `resource "a_b" "base" {}\nmodule "m" {\n  source = "./m"\n  ${more}\n}\n`;

  test('keeps its address when the members change', () => {
    const { files } = repaired(
      { 'main.tf': anchoredPair(NAME), 'c.tf': endpointHcl('c') },
      '--anchors',
    );
    expect(files['main.tf']).toBe(anchoredPair(NAME).replace('.b" }', `.b,${ENDPOINT}.c" }`));
  });

  test('stays in a module that waits for nothing', () => {
    const files = { 'main.tf': call(''), 'm/main.tf': anchoredPair(NAME) };
    expect(repaired(files, '--anchors')).toMatchObject({ code: 0, files });
  });

  test('gives way to one that is updated in place once it spreads create_before_destroy', () => {
    const source = { 'main.tf': call('depends_on = [a_b.base]'), 'm/main.tf': anchoredPair(NAME) };
    expect(check(folder(source)).findings).toMatchObject([
      { rule: 'anchor-spreads-create-before-destroy' },
    ]);
    expect(safeOrder('check', folder(source)).stdout).toMatch(/ --anchors` repairs 1 of 1/);
    expect(repaired(source)).toMatchObject({ code: 1, files: source });
    const { code, files } = repaired(source, '--anchors');
    expect([code, files['m/main.tf']]).toEqual([
      0,
      expect.stringContaining(`"terraform_data" "${NAME}"`),
    ]);
    expect(files['m/main.tf']).not.toMatch(/null_resource|create_before_destroy/);
  });
});

test('a module in JSON that another folder calls gets no create_before_destroy', () => {
  const path = folder({
    '.git/HEAD': '',
    'main.tf': 'module "m" {\n  source = "./m"\n}\n',
    'm/main.tf.json': endpoints({ a: endpoint('a'), b: endpoint('b') }),
  });
  const { stdout } = safeOrder('fix', `${path}/m`, '--anchors');
  expect(stdout).toContain(`terraform_data.${NAME}`);
  expect(stdout).not.toMatch(/null_resource|create_before_destroy/);
});

describe('a parent whose name is sensitive', () => {
  const SECRET = 'sensitive("telemetry")';
  const HIDDEN = NAME.replace('telemetry', 'sensitive');
  const MOVED = [{ from: `null_resource.${NAME}`, to: `null_resource.${HIDDEN}` }];

  test.each([SECRET, 'local.name', '"${local.name}-2"', 'upper(local.name)'])(
    'does not name an anchor: %s',
    (cluster) => {
      const { files, stdout } = repaired(
        {
          'main.tf': hcl(endpointHcl('a', cluster), endpointHcl('b', cluster)),
          'locals.tf': `locals {\n  name = ${SECRET}\n}\n`,
        },
        '--anchors',
      );
      expect(files['main.tf'].match(/safe_order_\w+/g)).toEqual(
        Array(2).fill(expect.stringContaining('_anchor_sensitive_')),
      );
      expect(stdout).not.toMatch(/telemetry/i);
    },
  );

  test('leaves the name of an anchor that the source has', () => {
    const files = { 'main.tf': anchoredPair(NAME, SECRET) };
    expect(repaired(files, '--anchors').files).toEqual(files);
  });

  test('has the anchor of generated JSON moved from the address that state may hold', () => {
    const text = repair(JSON.stringify(endpoints({ a: endpoint('a', `\${${SECRET}}`) })));
    const { resource, moved } = JSON.parse(text);
    expect([Object.keys(resource.null_resource), moved]).toEqual([[HIDDEN], MOVED]);
    expect(repair(text)).toBe(text);
  });

  test('has the anchor of a stack moved likewise', () => {
    const { stack } = newStack();
    new KustoClusterManagedPrivateEndpoint(stack, 'a', {
      name: 'a',
      clusterName: Fn.sensitive('telemetry'),
      resourceGroupName: 'analytics',
      groupId: 'blob',
      privateLinkResourceId: 'x',
    });
    Aspects.of(stack).add(new SafeOrdering({ fix: true }));
    const { resource, moved } = JSON.parse(Testing.synth(stack));
    expect([Object.keys(resource.null_resource), moved]).toEqual([[HIDDEN], MOVED]);
  });
});
