import { type ArmRequest, errorReply, type Reply } from '../../support/arm/server';
import type { ArmStandIn } from '../../support/arm/stand-in';
import { failure, isManagement, run, skipPollingPauses, start, success, withArm } from './harness';
import { SCENARIOS } from './scenarios';

jest.setTimeout(240_000);

interface Fault {
  answer(next: () => Promise<Reply>, arm: ArmStandIn): Reply | Promise<Reply>;
  /** Whether the metadata and the sign-in suffer it too. */
  readonly everywhere?: boolean;
  readonly inputs?: Record<string, string>;
}

const FAULTS: Record<string, Fault> = {
  '500': { everywhere: true, answer: () => errorReply(500, 'InternalServerError', 'Sorry.') },
  '503 from a gateway': { everywhere: true, answer: () => ({ status: 503, body: '<h1>503</h1>' }) },
  '409 in progress': {
    answer: () => errorReply(409, 'OperationNotAllowed', "There's an in progress operation."),
  },
  '412': { answer: () => errorReply(412, 'PreconditionFailed', 'The eTag differs.') },
  'a connection dropped on arrival': { everywhere: true, answer: () => 'drop' },
  'a connection dropped after the effect': {
    everywhere: true,
    answer: (next) => next().then(() => 'drop'),
  },
  'a reply that hangs': {
    inputs: { request_timeout: '1s' },
    answer: (next) => next().then(() => 'hang'),
  },
  'a token that expires': {
    answer(next, arm) {
      arm.signIn.expireTokens();
      return next();
    },
  },
  'a body that is not JSON': {
    everywhere: true,
    answer: () => ({ status: 200, body: '<html>Welcome to the proxy</html>' }),
  },
};

const routeOf = ({ method, path, query }: ArmRequest) =>
  `${method} ${path.replace(/^\/operations\/.*/, 'poll')} ${query.has('forceDelete')}`;

/** Spoils the first request of every kind: each read, each write and the poll. */
function inject(arm: ArmStandIn, { answer, everywhere }: Fault): ArmRequest[] {
  const spoiled = new Map<string, ArmRequest>();
  const list: ArmRequest[] = [];
  arm.intercept((request, next) => {
    if (spoiled.has(routeOf(request)) || !(everywhere || isManagement(request))) return undefined;
    spoiled.set(routeOf(request), request);
    list.push(request);
    return answer(next, arm);
  });
  return list;
}

describe.each(Object.entries(SCENARIOS))('%s', (_name, arrange) => {
  test.concurrent.each(Object.entries(FAULTS))(
    'ends in the right state after %s',
    withArm(async (arm, _title: string, fault: Fault) => {
      const scenario = arrange(arm);
      skipPollingPauses(arm);
      const spoiled = inject(arm, fault);

      const inputs = { ...scenario.inputs, ...fault.inputs };
      expect(await run(arm, { ...scenario, inputs })).toEqual(success);
      expect(spoiled.filter(isManagement).length).toBeGreaterThanOrEqual(2);
      scenario.expectDone();
    }),
  );

  test.concurrent(
    'leaves Azure alone for as long as a 429 asks',
    withArm(async (arm) => {
      const scenario = arrange(arm);
      skipPollingPauses(arm);
      const throttle = errorReply(429, 'TooManyRequests', 'Slow down.');
      const spoiled = inject(arm, {
        answer: () => ({ ...throttle, headers: { 'Retry-After': '1' } }),
      });

      const { code, output } = await run(arm, scenario);
      expect(code).toBe(0);
      expect(output).toMatch(/Waiting for .+ \(attempt 1, \w+ left\): .*429 TooManyRequests/);
      for (const request of spoiled) {
        const following = arm.requests[arm.requests.indexOf(request) + 1];
        expect(following.at - request.at).toBeGreaterThan(950);
      }
      scenario.expectDone();
    }),
  );

  test.concurrent.each([
    [401, 'InvalidAuthenticationTokenTenant', 'name the tenant'],
    [403, 'AuthorizationFailed', 'Grant the identity'],
    [409, 'OperationNotAllowed', 'Fix the cause'],
  ])(
    'stops at once at %d %s',
    withArm(async (arm, status: number, code: string, remedy: string) => {
      const scenario = arrange(arm);
      arm.intercept((request) =>
        isManagement(request) ? errorReply(status, code, 'Not for you.') : undefined,
      );

      expect(await run(arm, scenario)).toEqual(
        failure(new RegExp(`${status} ${code}: Not for you.\nWhat to do: .*${remedy}`)),
      );
      expect(arm.requests.filter(isManagement)).toHaveLength(1);
    }),
  );

  test.concurrent(
    "gives up at the deadline with Azure's words and a remedy",
    withArm(async (arm) => {
      const scenario = arrange(arm);
      arm.intercept((request) =>
        isManagement(request) ? errorReply(503, 'ServiceUnavailable', 'Come back.') : undefined,
      );

      const inputs = { ...scenario.inputs, timeout: '1s' };
      expect(await run(arm, { ...scenario, inputs })).toEqual(
        failure(/Gave up waiting for .*ServiceUnavailable: Come back.\nWhat to do: \w/),
      );
    }),
  );

  test.concurrent('can be killed after any request and run again', async () => {
    let survived = false;
    let fatal = 0;
    while (!survived) {
      fatal++;
      await withArm(async (arm) => {
        const scenario = arrange(arm);
        skipPollingPauses(arm);
        const first = start(scenario, arm.env);
        const spare = arm.intercept(async (request, next) => {
          if (arm.requests.indexOf(request) + 1 !== fatal) return undefined;
          await next();
          first.child.kill('SIGKILL');
          return 'hang';
        });
        survived = (await first.result).code !== null;
        spare();

        expect(await run(arm, scenario)).toEqual(success);
        scenario.expectDone();
        expect(arm.operations({ outcome: 'conflict' })).toEqual([]);
      })();
    }
    expect(fatal).toBeGreaterThan(6);
  });
});
