// One piece of work for each Azure task, with the state that it must end in.
import { resourceId } from '../../support/arm/ids';
import type { Operation } from '../../support/arm/operations';
import { aksClusterId } from '../../support/arm/services/aks';
import { extensionId } from '../../support/arm/services/extensions';
import { kustoClusterId } from '../../support/arm/services/kusto';
import {
  eventHubsId,
  seedConnection,
  servePrivateLinks,
  stateOfConnection,
} from '../../support/arm/services/private-links';
import type { ArmStandIn } from '../../support/arm/stand-in';
import type { Job } from './harness';

export interface Scenario extends Job {
  /** The resource that the task reads or writes. */
  readonly id: string;
  /** Fails unless the work is done, and was done once. */
  expectDone(): void;
}

export const RANGES = ['20.50.0.0/24', '20.60.0.4/32'];
export const IDENTITY = resourceId('Microsoft.ManagedIdentity/userAssignedIdentities', 'aks');
export const MARKER = '[safe-order:0123456789abcdef]';

export function setRanges(arm: ArmStandIn): Scenario {
  const id = arm.seed(aksClusterId('aks'), {
    tags: { team: 'platform' },
    identity: { type: 'UserAssigned', userAssignedIdentities: { [IDENTITY]: {} } },
    properties: {
      fieldOfTomorrow: { nested: [1, null] },
      apiServerAccessProfile: { disableRunCommand: true, authorizedIPRanges: ['20.1.0.0/24'] },
    },
  });
  const before = arm.get(id);
  return {
    id,
    task: 'aks-authorized-ip-ranges',
    inputs: { cluster_id: id, ranges: RANGES },
    expectDone() {
      const apiServerAccessProfile = { disableRunCommand: true, authorizedIPRanges: RANGES };
      expect(arm.get(id)).toEqual({
        ...before,
        eTag: expect.any(String),
        properties: { ...before?.properties, apiServerAccessProfile },
      });
      expect(arm.history({ kind: 'update', outcome: 'succeeded' })).toEqual(['update aks']);
    },
  };
}

export function approve(arm: ArmStandIn): Scenario {
  servePrivateLinks(arm);
  const target = eventHubsId('events');
  const stranger = seedConnection(arm, target, 'Please approve.');
  const description = `${MARKER} Please approve.`;
  const id = seedConnection(arm, target, description);
  return {
    id,
    task: 'approve-connection',
    inputs: { target_id: target, marker: MARKER },
    expectDone() {
      expect(stateOfConnection(arm, id)).toEqual({ status: 'Approved', description });
      expect(stateOfConnection(arm, stranger).status).toBe('Pending');
      expect(arm.operations({ outcome: 'succeeded' })).toHaveLength(1);
      expect(arm.operations({ outcome: 'running' })).toEqual([]);
    },
  };
}

/** An extension whose normal delete never ends. */
export function forceDelete(arm: ArmStandIn): Scenario {
  const id = arm.seed(extensionId(arm.seed(aksClusterId('aks')), 'flux'));
  arm.setDuration({ kind: 'delete' }, Infinity);
  return {
    id,
    task: 'force-delete-extension',
    inputs: { extension_id: id, force_after: '1ms' },
    expectDone() {
      expect(arm.get(id)).toBeUndefined();
      expect(arm.operations({ outcome: 'succeeded' })).toHaveLength(1);
      expect(arm.operations({ outcome: 'canceled' }).length).toBeLessThanOrEqual(1);
    },
  };
}

function waitFor(arm: ArmStandIn, parent: string, id: string): Scenario {
  arm.seed(parent);
  const outside = arm.startOutsideOperation(arm.seed(id));
  endOnceSeen(arm, outside, 2);
  return {
    id,
    task: 'wait-until-idle',
    inputs: { parent_id: parent },
    expectDone() {
      expect(arm.operations()).toEqual([outside]);
      expect(outside.outcome).not.toBe('running');
    },
  };
}

export const waitForAks = (arm: ArmStandIn) =>
  waitFor(arm, aksClusterId('aks'), extensionId(aksClusterId('aks'), 'dapr'));

export const waitForKusto = (arm: ArmStandIn) =>
  waitFor(arm, kustoClusterId('logs'), `${kustoClusterId('logs')}/managedPrivateEndpoints/other`);

/** Ends an operation once the runner has been told of it, so that no test depends on the clock. */
export function endOnceSeen(
  arm: ArmStandIn,
  operation: Operation,
  times = 1,
  error?: Operation['error'],
): void {
  arm.intercept(async ({ method, fromProvider }, next) => {
    const reply = await next();
    const { parent } = operation;
    const text = JSON.stringify(reply);
    const seen =
      method === 'GET' && text.toLowerCase().includes(parent) && text.includes('"Updating"');
    if (seen && !fromProvider && --times === 0) arm.finish(operation, error);
    return reply;
  });
}

export const SCENARIOS = { setRanges, approve, forceDelete, waitForAks, waitForKusto };
