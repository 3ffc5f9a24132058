import type { Reply } from '../../../lib/fallback/runner/azure/http';
import { failureOfOperation, failureOfReply } from '../../../lib/fallback/runner/azure/refusals';
import { Transient } from '../../../lib/fallback/runner/errors';

const reply = (status: number, json: object) => ({ status, json, retryAfterMs: 0 }) as Reply;

test.each([
  [{ code: 'RetryableError', message: 'A retryable error occurred.' }, true],
  [{ code: 'RetryableErrorDueToAnotherOperation' }, true],
  [{ code: 'ConflictError', message: "The Key Vault 'a' changed." }, true],
  [{ code: 'Conflict', message: 'This can happen if parallel operations are performed.' }, true],
  [{ code: 'ConcurrentUpdateError' }, true],
  [{ code: 'StorageAccountOperationInProgress' }, true],
  [{ code: 'Wrapped', details: [null, { code: 'RetryableError' }] }, true],
  [{ code: 'Wrapped', details: [{ code: 'RetryableError' }, { code: 'QuotaExceeded' }] }, false],
  [{ code: 'OperationNotAllowed', message: 'The cluster is stopped.' }, false],
  [{ code: 'NonRetryableError' }, false],
  [{ code: 'Conflict', message: 'The name is taken.' }, false],
])('whether time cures %j is %s, in a reply and in an operation alike', (error, passes) => {
  const failures = [
    failureOfReply(reply(400, { error })),
    failureOfReply(reply(409, { error })),
    failureOfOperation('Failed', reply(200, { error })),
  ];
  expect(failures.map((failure) => failure instanceof Transient)).toEqual([passes, passes, passes]);
});

test.each([
  [{ error: { code: 'Bad', message: 'No.', details: [null] } }, 'Bad: No.'],
  [
    { error: { code: 'Bad', details: ['Text.', { details: null }] } },
    'Bad (Text.) ((no explanation))',
  ],
  [{ error: { code: 'Bad', details: { message: 'One.' } } }, 'Bad (One.)'],
  [{ error: { code: 7, message: { value: 'No.' } } }, '7: {"value":"No."}'],
  [{ error: 'No.' }, 'No.'],
  [{ error: null, code: 'Bad' }, 'Bad'],
  [{ Code: 'Bad', Message: 'No.' }, 'Bad: No.'],
  [[], '(no explanation)'],
])("Azure's words survive the shape %j", (body, words) => {
  expect(failureOfReply(reply(400, body)).message).toBe(`Azure answered 400 ${words}`);
});

test('a refusal for a linked resource says why that one is involved', () => {
  const error = { code: 'LinkedAuthorizationFailed' };
  expect(failureOfReply(reply(403, { error }))).toMatchObject({
    remedy: expect.stringContaining('on the linked scope'),
  });
});
