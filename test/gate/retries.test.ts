import { failure, STATUS } from '../../lib/gate/plugin/grpc';
import { errorsIn, returnsState } from '../../lib/gate/plugin/messages';
import { Retries } from '../../lib/gate/schedule/retries';
import { reply } from './requests';

const retriesOf = (action, retryForMs = 120_000) =>
  new Retries({ action }, ['is busy'], retryForMs);
const summaries = (outcome) => errorsIn(outcome).map(({ summary }) => summary);
const OBJECT = { id: 'one' };
const CRASH = failure(STATUS.unavailable, 'The server is busy crashing.');

test.each([
  ['a refused create', 'create', reply(null, 'The server Is\n  Busy.'), true],
  ['a refused update', 'update', reply(OBJECT, 'is busy'), true],
  ['a refused delete', 'delete', reply(null, 'is busy'), true],
  ['a success', 'create', reply(OBJECT), false],
  ['a create that returned state', 'create', reply(OBJECT, 'is busy'), false],
  ['another error', 'update', reply(OBJECT, 'no quota'), false],
  ['a lasting error beside the conflict', 'update', reply(OBJECT, 'is busy', 'no quota'), false],
  ['a timeout', 'create', reply(null, 'is busy: context deadline exceeded'), false],
  ['a call that was not answered', 'delete', CRASH, false],
])('%s', (_, action, outcome, isSentAgain) => {
  expect(retriesOf(action).after(outcome)?.error).toBe(isSentAgain ? 'is busy' : undefined);
});

test('pauses double up to 30 s, and the last try is at the end of retryFor', () => {
  const retries = retriesOf('create');
  let now = 0;
  for (let tries = 0; now < 120_000; tries++) {
    const { pauseMs } = retries.after(reply(null, 'is busy'), now);
    const longest = Math.min(1_000 * 2 ** tries, 30_000);
    expect(pauseMs).toBeGreaterThanOrEqual(Math.min(longest / 2, 120_000 - now));
    expect(pauseMs).toBeLessThanOrEqual(Math.min(longest, 120_000 - now));
    now += pauseMs;
  }
  expect(retries.after(reply(null, 'is busy'), now).pauseMs).toBe(0);
  expect(retriesOf('create', 0).after(reply(null, 'is busy')).pauseMs).toBe(0);
});

test('the first error shows beside a different one, and never spoils a success', () => {
  const retries = retriesOf('update');
  retries.after(reply(OBJECT, 'is busy'));
  expect(summaries(retries.conclusion(reply(OBJECT)))).toEqual([]);
  expect(summaries(retries.conclusion(reply(OBJECT, 'is busy')))).toEqual(['is busy']);
  expect(summaries(retries.conclusion(reply(OBJECT, 'exists')))).toEqual([
    'exists',
    'At the first try: is busy',
  ]);
  const crashed = retries.conclusion(CRASH);
  expect(summaries(crashed)).toEqual(['is busy', CRASH.reason]);
  expect(returnsState(crashed)).toBe(true);
});
