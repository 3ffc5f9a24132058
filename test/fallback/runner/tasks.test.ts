import { appendFileSync } from 'node:fs';
import { resourceId, SUBSCRIPTION_ID } from '../../support/arm/ids';
import { errorReply } from '../../support/arm/server';
import { aksClusterId } from '../../support/arm/services/aks';
import { kustoClusterId } from '../../support/arm/services/kusto';
import {
  eventHubsId,
  seedConnection,
  stateOfConnection,
} from '../../support/arm/services/private-links';
import type { ArmStandIn } from '../../support/arm/stand-in';
import {
  failure,
  isManagement,
  run,
  skipPollingPauses,
  success,
  withArm,
  writesOf,
} from './harness';
import {
  approve,
  endOnceSeen,
  forceDelete,
  IDENTITY,
  MARKER,
  RANGES,
  setRanges,
  waitForAks,
  waitForKusto,
} from './scenarios';

jest.setTimeout(240_000);

const LOST_RACE = { code: 'EtagMismatch', message: 'Another operation is in progress.' };
const SERVER_FAULT = { code: 'InternalOperationError', message: 'Try again.' };

function forbidPolls(arm: ArmStandIn): void {
  arm.intercept(({ path }) =>
    path.startsWith('/operations/')
      ? errorReply(403, 'AuthorizationFailed', 'Not yours.')
      : undefined,
  );
}

describe.each(Object.entries({ setRanges, approve }))('%s', (_name, arrange) => {
  test.concurrent.each([LOST_RACE, SERVER_FAULT])(
    'writes again after an operation that failed with $code',
    withArm(async (arm, error: typeof LOST_RACE) => {
      const scenario = arrange(arm);
      skipPollingPauses(arm);
      arm.failOperation({}, error, { times: 2 });

      expect(await run(arm, scenario)).toEqual(success);
      expect(arm.operations({ outcome: 'failed' })).toHaveLength(2);
      scenario.expectDone();
    }),
  );

  test.concurrent(
    'stops at an operation that failed for good',
    withArm(async (arm) => {
      const scenario = arrange(arm);
      arm.failOperation({}, { code: 'RequestDisallowedByPolicy', message: 'No.' });

      expect(await run(arm, scenario)).toEqual(failure(/Failed: RequestDisallowedByPolicy: No./));
      expect(writesOf(arm)).toHaveLength(1);
    }),
  );

  test.concurrent(
    'reads the resource when it may not follow the operation',
    withArm(async (arm) => {
      const scenario = arrange(arm);
      skipPollingPauses(arm);
      forbidPolls(arm);

      const { code, output } = await run(arm, scenario);
      expect([code, writesOf(arm).length]).toEqual([0, 1]);
      expect(output).toContain('cannot be followed: Azure answered 403 AuthorizationFailed');
      scenario.expectDone();
    }),
  );

  test.concurrent(
    'stops at a write that is forbidden',
    withArm(async (arm) => {
      const scenario = arrange(arm);
      arm.intercept(({ method }) =>
        method === 'PUT' ? errorReply(403, 'AuthorizationFailed', 'Read only.') : undefined,
      );

      expect(await run(arm, scenario)).toEqual(failure(/403 AuthorizationFailed: Read only./));
      expect(writesOf(arm)).toHaveLength(1);
    }),
  );
});

describe('authorized ranges', () => {
  const leave = (arm: ArmStandIn, id: string, provisioningState: string) =>
    Object.assign(arm.store.get(id).properties, {
      provisioningState,
      apiServerAccessProfile: { authorizedIPRanges: RANGES },
    });

  test.concurrent(
    'sends user-assigned identities without the values that Azure filled in',
    withArm(async (arm) => {
      const scenario = setRanges(arm);
      expect(JSON.stringify(arm.get(scenario.id).identity)).toContain('principalId');

      expect(await run(arm, scenario)).toEqual(success);
      expect(writesOf(arm).map(({ body }) => body.identity)).toEqual([
        { type: 'UserAssigned', userAssignedIdentities: { [IDENTITY]: {} } },
      ]);
    }),
  );

  test.concurrent.each(['Failed', 'Canceled'])(
    'leaves a %s cluster that has the ranges alone, and says so',
    withArm(async (arm, state: string) => {
      const scenario = setRanges(arm);
      leave(arm, scenario.id, state);

      const { code, output } = await run(arm, scenario);
      expect([code, writesOf(arm)]).toEqual([0, []]);
      expect(output).toMatch(new RegExp(`^Warning: .* ended as ${state}.*az resource update`));
    }),
  );

  test.concurrent.each([
    ['Failed', success, 2],
    ['Canceled', failure(/was canceled, so its ranges may not be in force/), 1],
  ])(
    'does not take its own write for done when that leaves the cluster %s',
    withArm(async (arm, state: string, result: object, writes: number) => {
      const scenario = setRanges(arm);
      const stop = arm.intercept(({ method }) => {
        if (method !== 'PUT') return undefined;
        stop();
        leave(arm, scenario.id, state);
        return { status: 200, body: {} };
      });

      expect(await run(arm, scenario)).toEqual(result);
      expect(writesOf(arm)).toHaveLength(writes);
    }),
  );

  test.concurrent(
    "waits for a pool's operation, and then writes once",
    withArm(async (arm) => {
      const scenario = setRanges(arm);
      endOnceSeen(arm, arm.startOutsideOperation(`${scenario.id}/agentPools/system`), 2);

      const { output } = await run(arm, scenario);
      expect(output).toContain('Pool system is Updating');
      expect(writesOf(arm)).toHaveLength(1);
      scenario.expectDone();
    }),
  );

  test.concurrent(
    'keeps a change that lands between its read and its write',
    withArm(async (arm) => {
      const scenario = setRanges(arm);
      const stop = arm.intercept(({ method }) => {
        if (method !== 'PUT') return undefined;
        stop();
        arm.seed(scenario.id, { ...arm.get(scenario.id), tags: { team: 'theirs' } });
        return undefined;
      });

      expect(await run(arm, scenario)).toEqual(success);
      expect(writesOf(arm).map(({ status }) => status)).toEqual([412, 200]);
      expect(arm.get(scenario.id)).toMatchObject({
        tags: { team: 'theirs' },
        properties: { apiServerAccessProfile: { authorizedIPRanges: RANGES } },
      });
    }),
  );

  test.concurrent(
    'writes nothing when the ranges differ only in spelling and order',
    withArm(async (arm) => {
      const apiServerAccessProfile = { authorizedIPRanges: ['20.60.0.4', '20.50.0.0/24'] };
      const scenario = setRanges(arm);
      arm.seed(scenario.id, { properties: { apiServerAccessProfile } });

      expect(await run(arm, scenario)).toEqual(success);
      expect(writesOf(arm)).toEqual([]);
    }),
  );

  test.concurrent.each([
    [[], /list is empty/],
    [['0.0.0.0/0'], /admits every address/],
    [['20.50.0.0/24', ''], /not an IPv4 address/],
  ])(
    'refuses %j before it asks Azure anything',
    withArm(async (arm, ranges: string[], message: RegExp) => {
      const { task, inputs } = setRanges(arm);
      expect(await run(arm, { task, inputs: { ...inputs, ranges } })).toEqual(failure(message));
      expect(arm.requests).toEqual([]);
    }),
  );

  test.concurrent(
    'stops when Azure keeps accepting the change without effect',
    withArm(async (arm) => {
      const scenario = setRanges(arm);
      arm.intercept(({ method }) => (method === 'PUT' ? { status: 200, body: {} } : undefined));

      expect(await run(arm, scenario)).toEqual(failure(/accepted the change 5 times/));
    }),
  );
});

describe('approval', () => {
  const target = eventHubsId('events');
  const job = { task: 'approve-connection', inputs: { target_id: target, marker: MARKER } };

  const TWICE = errorReply(400, 'InvalidValuesForRequestParameters', 'The status is invalid.');
  const refuseWrites = (arm: ArmStandIn) =>
    arm.intercept(({ method }) => (method === 'PUT' ? TWICE : undefined));

  test.concurrent(
    'reads again when a stale Pending made it approve twice',
    withArm(async (arm) => {
      const id = seedConnection(arm, target, MARKER);
      refuseWrites(arm);
      arm.intercept(() => {
        const isFresh = arm.requests.filter(isManagement).length > 3;
        if (isFresh) stateOfConnection(arm, id).status = 'Approved';
        return undefined;
      });

      expect(await run(arm, job)).toEqual(success);
      expect(writesOf(arm).map(({ status }) => status)).toEqual([400]);
    }),
  );

  test.concurrent.each([
    ['Approved', { code: 0, output: expect.stringMatching(/Warning: .* last operation failed/) }],
    ['Pending', failure(/Error: Azure answered 400 InvalidValuesForRequestParameters/)],
  ])(
    'writes once when a failed connection stays %s after a refusal',
    withArm(async (arm, status: string, result: object) => {
      const id = seedConnection(arm, target, MARKER, status);
      arm.store.get(id).properties.provisioningState = 'Failed';
      refuseWrites(arm);

      expect(await run(arm, job)).toEqual(result);
      expect(writesOf(arm)).toHaveLength(1);
    }),
  );

  test.concurrent(
    'follows paging to the last page',
    withArm(async (arm) => {
      const scenario = approve(arm);
      arm.intercept(({ path, query }) => {
        if (!path.endsWith('/privateEndpointConnections')) return undefined;
        const page = Number(query.get('page'));
        const value = arm.store.list(path).map(({ id }) => arm.get(id));
        const nextLink = page < 2 ? `${arm.url}${path}?page=${page + 1}` : null;
        return { status: 200, body: { value: [[value[0]], [], [value[1]]][page], nextLink } };
      });

      expect(await run(arm, scenario)).toEqual(success);
      scenario.expectDone();
    }),
  );

  test.concurrent.each([
    [['Pending', 'Pending'], /2 connections on events carry .* None was changed/],
    [['Approved', 'Pending'], /2 connections on events carry/],
    [['Rejected'], /is Rejected, and cannot be approved.\nWhat to do: Ask the owner/],
    [['Disconnected'], /is Disconnected, and cannot be approved/],
  ])(
    'approves nothing when the marked connections are %j',
    withArm(async (arm, statuses: string[], message: RegExp) => {
      for (const status of statuses) seedConnection(arm, target, MARKER, status);
      expect(await run(arm, job)).toEqual(failure(message));
      expect(writesOf(arm)).toEqual([]);
    }),
  );

  test.concurrent(
    "never takes a stranger's connection for ours, even as the only one",
    withArm(async (arm) => {
      seedConnection(arm, target, '[safe-order:fedcba9876543210] Please approve.');
      expect(await run(arm, { ...job, inputs: { ...job.inputs, timeout: '1s' } })).toEqual(
        failure(/Gave up .* No connection carries the marker yet/),
      );
      expect(writesOf(arm)).toEqual([]);
    }),
  );

  test.concurrent(
    'waits for the new connection of a replaced endpoint',
    withArm(async (arm) => {
      const old = seedConnection(arm, target, MARKER, 'Disconnected');
      let successor = '';
      arm.intercept(async ({ path }, next) => {
        const reply = await next();
        if (path.startsWith(target)) successor ||= seedConnection(arm, target, MARKER);
        return reply;
      });

      expect(await run(arm, job)).toEqual(success);
      expect(stateOfConnection(arm, successor).status).toBe('Approved');
      expect(stateOfConnection(arm, old).status).toBe('Disconnected');
    }),
  );

  test.concurrent(
    'asks Azure for the API version of another kind of target',
    withArm(async (arm) => {
      const vault = resourceId('Microsoft.KeyVault/vaults', 'secrets');
      const id = seedConnection(arm, vault, MARKER);
      const apiVersions = ['2025-09-01-preview', '2023-07-01', '2024-11-01'];
      arm.intercept(({ path }) =>
        path === `/subscriptions/${SUBSCRIPTION_ID}/providers/microsoft.keyvault`
          ? { status: 200, body: { resourceTypes: [{ resourceType: 'vaults', apiVersions }] } }
          : undefined,
      );

      const inputs = { ...job.inputs, target_id: vault };
      expect(await run(arm, { ...job, inputs })).toEqual(success);
      expect(stateOfConnection(arm, id).status).toBe('Approved');
      expect(writesOf(arm)[0].query.get('api-version')).toBe('2024-11-01');
    }),
  );
});

describe('forced delete', () => {
  const forcedOf = (arm: ArmStandIn) => writesOf(arm).map(({ query }) => query.has('forceDelete'));
  const after = (force_after: string, arm: ArmStandIn) => {
    const scenario = forceDelete(arm);
    return { ...scenario, inputs: { ...scenario.inputs, force_after } };
  };

  test.concurrent(
    'never forces a delete that ends in time',
    withArm(async (arm) => {
      const scenario = after('1h', arm);
      arm.setDuration({}, 30);

      expect(await run(arm, scenario)).toEqual(success);
      expect(forcedOf(arm)).toEqual([false]);
      scenario.expectDone();
    }),
  );

  test.concurrent(
    'needs no right to follow the operation',
    withArm(async (arm) => {
      const scenario = after('1h', arm);
      arm.setDuration({}, 1_500);
      skipPollingPauses(arm);
      forbidPolls(arm);

      expect(await run(arm, scenario)).toEqual(success);
      expect(arm.requests.map(({ status }) => status)).toContain(403);
      scenario.expectDone();
    }),
  );

  test.concurrent(
    'gives the normal delete its time before it forces',
    withArm(async (arm) => {
      expect(await run(arm, after('2s', arm))).toEqual(success);
      const [normal, forced] = writesOf(arm);
      expect(forcedOf(arm)).toEqual([false, true]);
      expect(forced.at - normal.at).toBeGreaterThan(1_950);
    }),
  );

  test.concurrent(
    'forces in the end when the uninstall keeps failing',
    withArm(async (arm) => {
      const scenario = after('2s', arm);
      arm.setDuration({}, 30);
      const error = { code: 'ExtensionOperationFailed', message: 'Helm timed out.' };
      arm.failOperation({}, error, { times: Infinity });

      expect(await run(arm, scenario)).toEqual(success);
      expect(forcedOf(arm).at(-1)).toBe(true);
      expect(arm.operations({ outcome: 'failed' })).not.toEqual([]);
      scenario.expectDone();
    }),
  );

  test.concurrent.each([
    [{ status: 404, body: 'Not found' }, 1],
    [errorReply(404, 'SubscriptionNotFound', 'Which?'), 1],
    [errorReply(404, 'ResourceGroupNotFound', 'Gone.'), 0],
  ])(
    'answered %j, exits with %d',
    withArm(async (arm, reply: { status: number }, code: number) => {
      const scenario = forceDelete(arm);
      arm.intercept(({ path }) => (path === scenario.id ? reply : undefined));
      expect((await run(arm, scenario)).code).toBe(code);
    }),
  );
});

describe('waiting until idle', () => {
  test.concurrent.each([aksClusterId('aks'), kustoClusterId('logs')])(
    'returns once an operation on %s has ended, even in failure',
    withArm(async (arm, id: string) => {
      const outside = arm.startOutsideOperation(arm.seed(id));
      endOnceSeen(arm, outside, 3, SERVER_FAULT);

      const { code, output } = await run(arm, {
        task: 'wait-until-idle',
        inputs: { parent_id: id },
      });
      expect([code, outside.outcome]).toEqual([0, 'failed']);
      expect(output).toMatch(/to be idle \(attempt 3, \w+ left\): The cluster is Updating/);
    }),
  );

  test.concurrent.each([
    [waitForAks, '/extensions', { status: 404, body: '<h1>Not Found</h1>' }],
    [waitForAks, '/extensions', errorReply(404, 'SubscriptionNotFound', 'Which?')],
    [waitForAks, '/extensions', { status: 200, body: {} }],
    [waitForAks, '/extensions', { status: 200, body: { value: [null] } }],
    [waitForAks, '/extensions', { status: 200, body: { value: [{}] } }],
    [waitForKusto, '/managedPrivateEndpoints', { status: 200, body: { value: null } }],
    [waitForKusto, '/clusters/logs', { status: 200, body: { properties: {} } }],
  ])(
    '%p does not take a garbled answer from %s for idleness: %j',
    withArm(async (arm, arrange: typeof waitForAks, suffix: string, reply: { status: number }) => {
      const scenario = arrange(arm);
      const stop = arm.intercept(({ path }) => {
        if (!path.endsWith(suffix)) return undefined;
        stop();
        return reply;
      });

      const { code, output } = await run(arm, scenario);
      expect(code).toBe(0);
      expect(output).toMatch(/\(attempt 1, \w+ left\): Azure (answered|listed)/);
      scenario.expectDone();
    }),
  );

  test.concurrent.each([
    errorReply(409, 'MissingSubscriptionRegistration', 'Not registered.'),
    errorReply(404, 'InvalidResourceNamespace', 'Not in this cloud.'),
  ])(
    'needs no extensions to exist: %j',
    withArm(async (arm, refusal: { status: number }) => {
      arm.intercept(({ path }) => (path.endsWith('/extensions') ? refusal : undefined));
      const inputs = { parent_id: arm.seed(aksClusterId('aks')) };
      expect(await run(arm, { task: 'wait-until-idle', inputs })).toEqual(success);
    }),
  );
});

test.concurrent(
  "a name and Azure's words give no orders to a CI runner",
  withArm(async (arm) => {
    const refusal = errorReply(400, 'No', 'a\n::error::b ##vso[task.complete]');
    arm.intercept((request) => (isManagement(request) ? refusal : undefined));
    const named = await run(arm, { task: 'wait-until-idle', inputs: { parent_id: '##[error]' } });
    const quoted = await run(arm, waitForAks(arm));

    expect(named.output).toContain('"#\\u0023[error]" is not an Azure resource ID');
    expect(quoted.output).toContain('a\n:\\u003aerror::b #\\u0023vso[task.complete]');
  }),
);

describe('the bearer token stays with Resource Manager', () => {
  /** Runs with a second stand-in whose certificate the runner trusts just as well. */
  function withOtherHost(body: (arm: ArmStandIn, other: ArmStandIn) => Promise<void>) {
    return withArm((arm) =>
      withArm(async (other) => {
        appendFileSync(arm.certificateFile, `\n${other.certificate}`);
        await body(arm, other);
        expect(other.requests).toEqual([]);
      })(),
    );
  }

  test.concurrent(
    'whatever a nextLink says',
    withOtherHost(async (arm, other) => {
      const scenario = approve(arm);
      const body = { value: [], nextLink: `${other.url}/more` };
      arm.intercept(({ path }) =>
        path.endsWith('Connections') ? { status: 200, body } : undefined,
      );
      expect(await run(arm, scenario)).toEqual(failure(/outside Resource Manager/));
    }),
  );

  test.concurrent.each(['Azure-AsyncOperation', 'Location'])('whatever %s says', (header) =>
    withOtherHost(async (arm, other) => {
      const scenario = setRanges(arm);
      arm.intercept(async ({ method }, next) => {
        if (method !== 'PUT') return undefined;
        await next();
        return { status: 202, headers: { [header]: `${other.url}/operations/0` } };
      });
      expect(await run(arm, scenario)).toEqual(success);
      scenario.expectDone();
    })(),
  );

  test.concurrent(
    'whatever a redirect says',
    withOtherHost(async (arm, other) => {
      const scenario = setRanges(arm);
      const redirect = { status: 307, headers: { Location: other.url + scenario.id } };
      arm.intercept(({ path }) => (path === scenario.id ? redirect : undefined));
      expect(await run(arm, scenario)).toEqual(failure(/answered 307/));
    }),
  );

  test.concurrent(
    'and out of the log, even when Azure quotes it',
    withArm(async (arm) => {
      const scenario = setRanges(arm);
      arm.intercept(({ path, headers }) =>
        path === scenario.id ? errorReply(400, 'Echo', `${headers.authorization}`) : undefined,
      );
      expect(await run(arm, scenario)).toEqual(failure(/Echo: Bearer <access token>/));
    }),
  );
});
