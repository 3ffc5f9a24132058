import { CdnFrontdoorOrigin } from '@cdktf/provider-azurerm/lib/cdn-frontdoor-origin';
import { CdnFrontdoorRoute } from '@cdktf/provider-azurerm/lib/cdn-frontdoor-route';
import { ExpressRouteConnection } from '@cdktf/provider-azurerm/lib/express-route-connection';
import { KustoClusterManagedPrivateEndpoint } from '@cdktf/provider-azurerm/lib/kusto-cluster-managed-private-endpoint';
import { MonitorPrivateLinkScopedService } from '@cdktf/provider-azurerm/lib/monitor-private-link-scoped-service';
import { NginxCertificate } from '@cdktf/provider-azurerm/lib/nginx-certificate';
import { VirtualMachineExtension } from '@cdktf/provider-azurerm/lib/virtual-machine-extension';
import { Aspects, type TerraformStack } from 'cdktf';
import { SafeOrdering } from 'cdktf-safe-order';
import {
  busyParents,
  EXPRESS_ROUTE_GATEWAY,
  NGINX_DEPLOYMENT,
  PRIVATE_LINK_SCOPE,
  VIRTUAL_MACHINE,
} from '../support/arm/services/busy-parents';
import { FRONT_DOOR, frontDoor } from '../support/arm/services/front-door';
import {
  describeE2e,
  jsonLines,
  kustoClusterId,
  LOCATION,
  peakConcurrency,
  RESOURCE_GROUP,
  resourceId,
  storageAccountId,
  testbed,
} from '../support/e2e';

const PAIR = ['one', 'two'];

/** Each declares two resources on a parent that exists already. */
const hazards = [
  {
    rule: 'kusto-cluster-writes',
    error: 'ServiceIsInMaintenance',
    parent: kustoClusterId('logs'),
    declare(stack: TerraformStack) {
      for (const name of PAIR) {
        new KustoClusterManagedPrivateEndpoint(stack, `endpoint-${name}`, {
          name,
          clusterName: 'logs',
          resourceGroupName: RESOURCE_GROUP,
          groupId: 'blob',
          privateLinkResourceId: storageAccountId(name),
        });
      }
    },
  },
  {
    rule: 'express-route-gateway-connections',
    error: 'AnotherOperationInProgress',
    parent: resourceId(EXPRESS_ROUTE_GATEWAY, 'gateway'),
    declare(stack: TerraformStack) {
      for (const name of PAIR) {
        const circuit = resourceId('Microsoft.Network/expressRouteCircuits', name);
        new ExpressRouteConnection(stack, `connection-${name}`, {
          name,
          expressRouteGatewayId: this.parent,
          expressRouteCircuitPeeringId: `${circuit}/peerings/AzurePrivatePeering`,
        });
      }
    },
  },
  {
    rule: 'monitor-private-link-scope-services',
    error: 'Cannot modify resource while in provisioning state',
    parent: resourceId(PRIVATE_LINK_SCOPE, 'scope'),
    declare(stack: TerraformStack) {
      for (const name of PAIR) {
        new MonitorPrivateLinkScopedService(stack, `service-${name}`, {
          name,
          scopeName: 'scope',
          resourceGroupName: RESOURCE_GROUP,
          linkedResourceId: resourceId('Microsoft.Insights/components', name),
        });
      }
    },
  },
  {
    rule: 'vm-concurrent-writes',
    error: 'ConflictingConcurrentWriteNotAllowed',
    parent: resourceId(VIRTUAL_MACHINE, 'machine'),
    declare(stack: TerraformStack) {
      for (const type of ['AzureMonitorLinuxAgent', 'DependencyAgentLinux']) {
        new VirtualMachineExtension(stack, type, {
          name: type,
          type,
          publisher: 'Microsoft.Azure.Monitor',
          typeHandlerVersion: '1.0',
          virtualMachineId: this.parent,
        });
      }
    },
  },
  {
    rule: 'nginx-deployment-children',
    error: 'AnotherOperationInProgress',
    parent: resourceId(NGINX_DEPLOYMENT, 'proxy'),
    declare(stack: TerraformStack) {
      for (const name of PAIR) {
        new NginxCertificate(stack, `certificate-${name}`, {
          name,
          nginxDeploymentId: this.parent,
          certificateVirtualPath: `/tls/${name}.crt`,
          keyVirtualPath: `/tls/${name}.key`,
          keyVaultSecretId: `https://vault.vault.invalid/secrets/${name}`,
        });
      }
    },
  },
  {
    rule: 'front-door-origin-before-route',
    error: 'at least one enabled origin is created under the origin group',
    parent: resourceId(FRONT_DOOR, 'edge'),
    declare(stack: TerraformStack) {
      const cdnFrontdoorOriginGroupId = `${this.parent}/originGroups/shop`;
      new CdnFrontdoorOrigin(stack, 'origin', {
        name: 'origin',
        cdnFrontdoorOriginGroupId,
        hostName: 'shop.invalid',
        enabled: true,
        certificateNameCheckEnabled: false,
      });
      new CdnFrontdoorRoute(stack, 'route', {
        name: 'route',
        cdnFrontdoorOriginGroupId,
        cdnFrontdoorEndpointId: `${this.parent}/afdEndpoints/shop`,
        cdnFrontdoorOriginIds: [],
        patternsToMatch: ['/*'],
        supportedProtocols: ['Http', 'Https'],
      });
    },
  },
];
const RESOURCES = hazards.length * 2;

/** Applies all the hazards in one stack, since their parents are independent. */
async function apply(fix: boolean) {
  const { arm, workspace } = await testbed();
  arm.addBehaviours(...busyParents, ...frontDoor(arm));
  for (const { parent } of hazards) arm.seed(parent, { location: LOCATION });
  const profile = arm.seed(resourceId(FRONT_DOOR, 'edge'), {
    sku: { name: 'Standard_AzureFrontDoor' },
  });
  for (const child of ['originGroups', 'afdEndpoints']) arm.seed(`${profile}/${child}/shop`);

  // Operations last until the unordered writes have all arrived, however slow the machine is.
  let awaited = fix ? hazards.length : RESOURCES;
  arm.setDuration({}, 20_000);
  arm.intercept(async ({ method }, next) => {
    const reply = await next();
    if (method === 'PUT' && --awaited === 0) {
      arm.setDuration({}, 100);
      setTimeout(
        () => arm.operations({ outcome: 'running' }).forEach((each) => arm.finish(each)),
        500,
      );
    }
    return reply;
  });

  const ordering = new SafeOrdering({ fix });
  workspace.synth((stack) => {
    for (const hazard of hazards) hazard.declare(stack);
    Aspects.of(stack).add(ordering);
  });
  const { code, stdout } = await workspace.tryApply({ args: ['-json'] });
  const errors = jsonLines(stdout)
    .filter(({ diagnostic }) => diagnostic?.severity === 'error')
    .map(({ diagnostic }) => ({
      address: diagnostic.address,
      text: `${diagnostic.summary} ${diagnostic.detail}`,
    }));
  return { arm, workspace, code, errors, findings: ordering.findings };
}

describeE2e('the hazards of six services', () => {
  let asWritten: Awaited<ReturnType<typeof apply>>;
  let fixed: typeof asWritten;
  beforeAll(async () => {
    asWritten = await apply(false);
    fixed = await apply(true);
  });

  describe.each(hazards)('$rule', ({ rule, error, parent }) => {
    test('fails as written, on a resource that the finding names', () => {
      const foreseen = asWritten.findings
        .filter((finding) => finding.rule === rule)
        .flatMap(({ resources }) => resources);
      const failures = asWritten.errors.filter(({ address }) => foreseen.includes(address));
      expect(failures.map(({ text }) => text)).toEqual([expect.stringContaining(error)]);
    });

    test('passes with fix: true, one write after the other', () => {
      expect(fixed.arm.operations({ parent }).map(({ outcome }) => outcome)).toEqual([
        'succeeded',
        'succeeded',
      ]);
      expect(fixed.arm.overlaps({ parent })).toEqual([]);
    });
  });

  test('nothing else fails as written', () => {
    expect(asWritten.errors).toHaveLength(hazards.length);
  });

  test('the repaired stack applies with the services side by side, and stays as it is', async () => {
    expect({ code: fixed.code, errors: fixed.errors }).toEqual({ code: 0, errors: [] });
    expect(peakConcurrency(fixed.arm.operations())).toBe(hazards.length);
    expect((await fixed.workspace.plan()).changes).toEqual([]);
  });
});
