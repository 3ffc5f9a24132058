import { DataAzurermKubernetesCluster } from '@cdktf/provider-azurerm/lib/data-azurerm-kubernetes-cluster';
import { Aspects, TerraformHclModule } from 'cdktf';
import {
  AksAuthorizedIpRanges,
  FluxExtension,
  SafeOrdering,
  ZonalNodePoolSet,
} from 'cdktf-safe-order';
import { aksClusterId, declareAksCluster } from '../support';
import { annotationsIn, newStack, step, synthesize } from '../support/stacks';

const ranges = ['20.50.0.0/24'];

function newAccess(props = {}, clusterProps = {}) {
  const { app, stack } = newStack();
  const cluster = declareAksCluster(stack, 'aks', clusterProps);
  const access = new AksAuthorizedIpRanges(stack, 'access', { cluster, ranges, ...props });
  return { app, stack, cluster, access };
}

test.each([false, true])(
  'after-create leads pools and extensions (create first: %s)',
  (createBeforeDestroy) => {
    const { stack, cluster, access } = newAccess({ timing: 'after-create' });
    const { pools } = new ZonalNodePoolSet(stack, 'apps', {
      cluster,
      name: 'apps',
      zones: ['1'],
      createBeforeDestroy,
    });
    const { extension } = new FluxExtension(stack, 'flux', { cluster });
    const consumer = step(stack, 'consumer', { dependsOn: [access] });
    const output = synthesize(stack);
    const [update] = access.resources;
    expect([consumer, ...pools, extension].every((each) => output.waits(each, update))).toBe(true);
    expect(annotationsIn(stack, 'warn')).toEqual([]);
    expect(output.body(cluster).lifecycle.ignore_changes).toEqual(['api_server_access_profile']);
  },
);

test('by default the ranges are merged, sorted and set inline, with no runner', () => {
  const egressAddresses = ['20.40.0.4', '20.40.0.4/32'];
  const { stack, cluster } = newAccess({ egressAddresses });
  const output = synthesize(stack);
  expect(output.body(cluster).api_server_access_profile).toEqual({
    authorized_ip_ranges: ['20.40.0.4/32', '20.50.0.0/24'],
  });
  expect(output.text).not.toContain('null_resource');
});

test('unknown egress fails the synthesis, which names both cures', () => {
  const networkProfile = { networkPlugin: 'azure', outboundType: 'userDefinedRouting' };
  expect(() => synthesize(newAccess({}, { networkProfile }).stack)).toThrow(
    /outbound type is userDefinedRouting.*in egressAddresses.*timing: 'after-create'/,
  );
  const { stack, cluster } = newAccess();
  new ZonalNodePoolSet(stack, 'edge', {
    cluster,
    name: 'edge',
    zones: ['1'],
    nodePublicIpEnabled: true,
  });
  expect(() => synthesize(stack)).toThrow('test/edge/zone-1 have public addresses');
});

test.each([
  [{ timing: 'after-create' }, 'userDefinedRouting', 1],
  [{ egressAddresses: ['20.60.0.4'] }, 'userDefinedRouting', 0],
  [{}, 'loadBalancer', 0],
])('%j on a cluster that leaves by %s gives %d warnings', (props, outboundType, count) => {
  const { stack } = newAccess(props, { networkProfile: { networkPlugin: 'azure', outboundType } });
  synthesize(stack);
  expect(annotationsIn(stack, 'warn')).toHaveLength(count);
});

test("at-create stays accepted beside a suppression of the user's", () => {
  const networkProfile = { networkPlugin: 'azure', outboundType: 'userAssignedNATGateway' };
  const props = { timing: 'at-create', egressAddresses: ['20.60.0.4'] };
  const { stack } = newAccess(props, { networkProfile });
  const ordering = new SafeOrdering({
    suppress: [{ rule: 'kusto-cluster-writes', reason: 'Serial.' }],
  });
  Aspects.of(stack).add(ordering);
  synthesize(stack);
  expect(ordering.findings).toEqual([]);
});

test.each(['after-create', 'at-create'])('allowEmpty leaves the server open (%s)', (timing) => {
  const props = { timing, ranges: [], egressAddresses: ['20.60.0.4'] };
  const { stack, access } = newAccess({ ...props, allowEmpty: true });
  expect(access.ranges).toEqual([]);
  expect(synthesize(stack).text).not.toContain('20.60.0.4');
  expect(() => newAccess(props)).toThrow('If that is meant, set allowEmpty');
});

describe('bad input', () => {
  const tooMany = Array.from({ length: 201 }, (_, n) => `20.50.0.${n}`);

  test.each([[[]], [['0.0.0.0/0']], [['10.0.0.0/8']], [['20.50.0.4/24']], [['office']], [tooMany]])(
    'ranges %#',
    (ranges) => {
      expect(() => newAccess({ ranges })).toThrow(/^test\/access: ranges: /);
    },
  );

  test.each([
    [{ privateClusterEnabled: true }, 'It is private'],
    [{ apiServerAccessProfile: { authorizedIpRanges: ranges } }, 'Move them to `ranges`'],
  ])('a cluster with %j', (clusterProps, message) => {
    expect(() => newAccess({}, clusterProps)).toThrow(message);
  });

  test('an ID, a data source, a cluster of another stack and a second owner', () => {
    const { app, stack, cluster } = newAccess();
    const source = new DataAzurermKubernetesCluster(stack, 'source', {
      name: 'aks',
      resourceGroupName: 'rg',
    });
    const attempt = (scope, id, cluster) => () =>
      new AksAuthorizedIpRanges(scope, id, { cluster, ranges });
    expect(attempt(stack, 'a', { id: aksClusterId('aks') })).toThrow('not an ID or a data source');
    const module = new TerraformHclModule(stack, 'module', { source: 'Azure/aks/azurerm' });
    expect(attempt(stack, 'm', { id: module.get('aks_id') })).toThrow("to the module's input");
    expect(attempt(stack, 'b', source)).toThrow('not an ID or a data source');
    expect(attempt(newStack(app, 'other').stack, 'c', cluster)).toThrow("cluster's own stack");
    expect(attempt(stack, 'd', cluster)).toThrow('test/access already sets its ranges');
  });
});
