import { readFileSync } from 'node:fs';
import { KubernetesClusterExtension } from '@cdktf/provider-azurerm/lib/kubernetes-cluster-extension';
import { KubernetesClusterNodePool } from '@cdktf/provider-azurerm/lib/kubernetes-cluster-node-pool';
import { NullProvider } from '@cdktf/provider-null/lib/provider';
import { Construct } from 'constructs';
import { TerraformResource, type TerraformStack, TerraformVariable } from 'cdktf';
import {
  AksAuthorizedIpRanges,
  type AksAuthorizedIpRangesProps,
  ZonalNodePoolSet,
} from 'cdktf-safe-order';
import { DeferredRanges } from '../../lib/constructs/ip-ranges/deferred-ranges';
import { problemWithRanges } from '../../lib/fallback/runner/ip-ranges';
import {
  aksClusterId,
  type ArmStandIn,
  declareAksCluster,
  changesIn,
  describeE2e,
  describeEachEngine,
  inSyntax,
  QUICK_RETRIES,
  resourceId,
  subnetId,
  jsonLines,
  temporaryWorkspace,
  testbed,
} from '../support/e2e';

type Options = Partial<AksAuthorizedIpRangesProps>;
type Profile = { authorizedIPRanges?: string[] } | undefined;

const rangesIn = (body?: { properties?: Record<string, unknown> }) =>
  (body?.properties?.apiServerAccessProfile as Profile)?.authorizedIPRanges?.toSorted();
const liveRanges = (arm: ArmStandIn, name = 'aks') => rangesIn(arm.get(aksClusterId(name)));

/** The reported case: new nodes cannot reach an API server whose ranges leave their address out. */
function leaveThrough(arm: ArmStandIn, address: string): void {
  arm.failOperation(
    ({ kind }) => kind === 'create' && liveRanges(arm)?.includes(`${address}/32`) === false,
    {
      code: 'CreateVMSSAgentPoolFailed',
      message: 'Unable to establish connection from agents to Kubernetes API server.',
    },
    { times: Infinity },
  );
}

function estate(options: Options, tags = {}) {
  return (stack: TerraformStack) => {
    const cluster = declareAksCluster(stack, 'aks', { tags });
    new AksAuthorizedIpRanges(stack, 'access', {
      cluster,
      ranges: ['20.50.0.0/24'],
      egressAddresses: ['20.60.0.4'],
      timing: 'after-create',
      ...options,
    });
    const pool = new KubernetesClusterNodePool(stack, 'apps', {
      name: 'apps',
      kubernetesClusterId: cluster.id,
      vmSize: 'Standard_D4s_v5',
      nodeCount: 1,
    });
    new KubernetesClusterExtension(stack, 'dapr', {
      name: 'dapr',
      clusterId: cluster.id,
      extensionType: 'microsoft.dapr',
      dependsOn: [pool],
    });
  };
}

describeEachEngine('AksAuthorizedIpRanges', (engine) => {
  // Each engine gets one syntax, and both get all the steps.
  const syntax = engine === 'terraform' ? 'json' : 'hcl';

  test(`sets, changes, watches and hands over the ranges (${syntax})`, async () => {
    const { arm, workspace } = await testbed({ engine, duration: 100, env: QUICK_RETRIES });
    const synth = (options: Options, tags = {}) =>
      inSyntax(syntax, () => workspace.synth(estate(options, tags)));
    const drift = (warnings: string[]) => warnings.filter((text) => text.includes('API server'));

    synth({});
    expect((await workspace.apply()).flat).not.toContain('but the code authorizes');
    expect(arm.history()).toEqual(['create aks', 'update aks', 'create apps', 'create dapr']);
    expect(arm.overlaps()).toEqual([]);
    expect(liveRanges(arm)).toEqual(['20.50.0.0/24', '20.60.0.4/32']);
    const settled = await workspace.plan();
    expect([settled.code, drift(settled.warnings)]).toEqual([0, []]);

    // Neither the provider's write nor ours opens the server on the way.
    arm.clearHistory();
    const changed = { ranges: ['20.70.0.0/24'] };
    const wanted = ['20.60.0.4/32', '20.70.0.0/24'];
    synth(changed, { team: 'platform' });
    await workspace.apply();
    expect(arm.operations().map(({ body }) => rangesIn(body))).toEqual([
      ['20.50.0.0/24', '20.60.0.4/32'],
      wanted,
    ]);
    expect(arm.get(aksClusterId('aks'))?.tags).toEqual({ team: 'platform' });

    const live = arm.store.get(aksClusterId('aks'))?.properties ?? {};
    live.apiServerAccessProfile = { authorizedIPRanges: [] };
    const [warning] = drift((await workspace.plan()).warnings);
    expect(warning).toContain(`aks admits every address, but the code authorizes ${wanted}`);
    await workspace.apply({ args: warning.match(/-replace=\S+/) ?? [] });
    expect(liveRanges(arm)).toEqual(wanted);

    arm.clearHistory();
    synth({ ...changed, timing: 'at-create' }, { team: 'platform' });
    expect((await workspace.apply()).flat).toContain('0 added, 0 changed, 2 destroyed');
    expect([arm.history(), liveRanges(arm)]).toEqual([[], wanted]);

    (arm.store.get(aksClusterId('aks'))?.properties ?? {}).apiServerAccessProfile = {
      authorizedIPRanges: [],
    };
    expect(changesIn(await workspace.plan())).toEqual(['update azurerm_kubernetes_cluster.aks']);
  });
});

describeE2e('AksAuthorizedIpRanges', () => {
  test("the report fails, and passes with the page's recipe in HCL", async () => {
    const page = readFileSync(require.resolve('../../docs/authorized-ip-ranges.md'), 'utf8');
    const [, listed] = /```hcl\n(.*?)```/s.exec(page) ?? [];
    const reported = listed.replace(/, "\$\{var.egress_address\}\/32"/, '');
    const env = { TF_VAR_subnet_id: subnetId('net', 'nodes'), TF_VAR_egress_address: '20.60.0.4' };
    const { arm, workspace } = await testbed({ duration: 50, env });
    leaveThrough(arm, '20.60.0.4');
    const write = (code: string) =>
      workspace.write({ 'main.tf': `provider "azurerm" {\n  features {}\n}\n${code}` });

    write(reported);
    expect((await workspace.tryApply()).flat).toContain('CreateVMSSAgentPoolFailed');

    write(listed);
    await workspace.apply();
    expect(liveRanges(arm)).toEqual(['20.50.0.0/24', '20.60.0.4/32']);
    expect(changesIn(await workspace.plan())).toEqual([]);
  });

  test("after-create admits the cluster's own outbound address, and a new pool's first", async () => {
    const { arm, workspace } = await testbed({ duration: 50, env: QUICK_RETRIES });
    const id = arm.seed(resourceId('Microsoft.Network/publicIPAddresses', 'outbound'), {
      properties: { ipAddress: '20.80.0.1' },
    });
    arm.intercept(({ method, body }) => {
      if (method !== 'PUT' || !body.properties?.dnsPrefix) return undefined;
      const loadBalancerProfile = { effectiveOutboundIPs: [{ id }] };
      body.properties.networkProfile = { loadBalancerSku: 'standard', loadBalancerProfile };
      return undefined;
    });
    const synth = (egressAddresses: string[]) =>
      workspace.synth((stack) => {
        const cluster = declareAksCluster(stack, 'aks');
        const ranges = ['20.50.0.0/24'];
        new AksAuthorizedIpRanges(stack, 'access', {
          cluster,
          ranges,
          egressAddresses,
          timing: 'after-create',
        });
        if (egressAddresses.length === 0) return;
        const pools = { cluster, name: 'edge', zones: ['1'], vmSize: 'Standard_D4s_v5' };
        new ZonalNodePoolSet(stack, 'edge', { ...pools, createBeforeDestroy: true });
      });
    synth([]);
    await workspace.apply();
    leaveThrough(arm, '20.60.0.4');
    synth(['20.60.0.4']);
    await workspace.apply();
    expect(liveRanges(arm)).toEqual(['20.50.0.0/24', '20.60.0.4/32', '20.80.0.1/32']);
    const { code, warnings } = await workspace.plan();
    expect([code, warnings.filter((text) => text.includes('API server'))]).toEqual([0, []]);
  });

  test('takes tokens with either timing, and sends no bad one to Azure', async () => {
    const { arm, workspace } = await testbed({ duration: 100, env: QUICK_RETRIES });
    const timings = ['after-create', 'at-create'] as const;
    const synth = (address: string) =>
      workspace.synth((stack) => {
        const office = new TerraformVariable(stack, 'office', { default: ['20.50.0.4'] });
        // Its output is unknown until the apply.
        const gateway = new TerraformResource(stack, 'gateway', {
          terraformResourceType: 'terraform_data',
        });
        gateway.addOverride('input', address);
        for (const timing of timings) {
          new AksAuthorizedIpRanges(stack, `${timing}-access`, {
            cluster: declareAksCluster(stack, timing, {
              apiServerAccessProfile: { virtualNetworkIntegrationEnabled: false },
            }),
            timing,
            ranges: [...office.listValue, '20.50.0.4/32'],
            egressAddresses: [gateway.getStringAttribute('output')],
          });
        }
      });
    const live = () => timings.map((timing) => liveRanges(arm, timing));
    const wanted = ['20.50.0.4/32', '20.60.0.4/32'];

    synth('20.60.0.4');
    await workspace.apply();
    expect(live()).toEqual([wanted, wanted]);
    expect(changesIn(await workspace.plan())).toEqual([]);

    arm.clearHistory();
    synth('0.0.0.0/0');
    const { flat } = await workspace.tryApply();
    for (const timing of timings) {
      expect(flat).toContain(`test/${timing}-access: 0.0.0.0/0 cannot be authorized`);
    }
    expect([arm.history(), live()]).toEqual([[], [wanted, wanted]]);
  });

  test('an environment goes without ranges only where a switch allows it', async () => {
    const { arm, workspace } = await testbed({ duration: 50, env: QUICK_RETRIES });
    const timings = ['after-create', 'at-create'] as const;
    workspace.synth((stack) => {
      const ranges = new TerraformVariable(stack, 'ranges', { type: 'list(string)' }).value;
      const allowEmpty = new TerraformVariable(stack, 'open', { type: 'bool' }).booleanValue;
      for (const timing of timings) {
        const cluster = declareAksCluster(stack, timing);
        const props = { cluster, timing, ranges, allowEmpty, egressAddresses: ['20.60.0.4'] };
        new AksAuthorizedIpRanges(stack, `${timing}-access`, props);
      }
    });
    const given = (ranges: string[], open: boolean) => ({
      env: { TF_VAR_ranges: JSON.stringify(ranges), TF_VAR_open: String(open) },
    });
    const live = () => timings.map((timing) => liveRanges(arm, timing) ?? []);
    const limited = ['20.50.0.4/32', '20.60.0.4/32'];

    await workspace.apply(given([], true));
    expect([arm.history({ kind: 'update' }), live()]).toEqual([[], [[], []]]);
    expect(changesIn(await workspace.plan(given([], true)))).toEqual([]);

    await workspace.apply(given(['20.50.0.4'], true));
    expect(live()).toEqual([limited, limited]);

    // The control. The egress address must not make up for the missing list.
    expect((await workspace.tryApply(given([], false))).flat).toContain('ranges is empty');
    expect(live()).toEqual([limited, limited]);

    expect((await workspace.apply(given([], true))).flat).not.toContain('but the code authorizes');
    // The provider leaves an empty list out of its request, so it cannot lift ranges.
    expect(live()).toEqual([[], limited]);
  });

  test.each(['json', 'hcl'] as const)(
    'Terraform refuses what synthesis does (%s)',
    async (syntax) => {
      const many = (count: number) => Array.from({ length: count }, (_, n) => `20.50.0.${n}`);
      const lists = [
        ...['20.50.0.4', '20.50.0.0/24', '8.0.0.0/7', '172.32.0.0/12', '223.255.255.255'],
        ...['0.0.0.0/32', '0.0.0.0/0', '8.0.0.0/6', '10.1.2.3', '172.31.0.0/16', '100.64.0.1'],
        ...['203.0.113.0/24', '224.0.0.1', '20.50.0.4/24', '20.50.0.256', '020.50.0.4', '::1', 'x'],
      ]
        .map((range) => [range])
        .concat([
          [],
          ['0.0.0.0/32', '20.50.0.4'],
          many(200),
          many(201),
          [...many(200), '20.50.0.0'],
        ]);
      const workspace = temporaryWorkspace();
      inSyntax(syntax, () =>
        workspace.synthBare((stack) => {
          new NullProvider(stack, 'null');
          lists.forEach(
            (ranges, n) =>
              new DeferredRanges(new Construct(stack, `list${n}`), 'r', {
                ranges,
                egressAddresses: [],
                allowEmpty: false,
              }),
          );
        }),
      );

      const refused = jsonLines((await workspace.run(['plan', '-json'])).stdout)
        .filter(({ diagnostic }) => diagnostic?.severity === 'error')
        .map(({ diagnostic }) => Number(/^test\/list(\d+): /.exec(diagnostic.detail)?.[1]))
        .sort((a, b) => a - b);
      expect(refused).toEqual(lists.flatMap((list, n) => (problemWithRanges(list) ? [n] : [])));
      expect(refused).toHaveLength(15);
    },
  );
});
