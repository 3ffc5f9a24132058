// The calls that change nothing. They need one of the user's slots, and no turn on a parent.
import { setTimeout as sleep } from 'node:timers/promises';
import { isDenial, isLasting } from '../../analysis/failures/symptoms';
import { formatDuration } from '../../terraform/durations';
import type { Journal } from '../journal';
import { errorsInRead } from '../plugin/change-messages';
import { type Call, type Caller, methodOf, type Reply } from '../plugin/grpc';
import { typeIn } from '../plugin/messages';
import type { ProviderInstance } from '../plugin/provider-instance';
import type { Courier } from './courier';
import { deadlineOf, type Grants } from './grants';
import { pauseBefore } from './retries';

export interface ReadProps {
  readonly courier: Courier;
  readonly grants: Grants;
  readonly retryForMs: number;
  readonly halted: AbortSignal;
  readonly journal: Pick<Journal, 'say'>;
  readonly onRetry: () => void;
}

/** A data source that is denied soon after a grant that it waits for is read again. */
export async function read(
  { courier, grants, retryForMs, halted, journal, onRetry }: ReadProps,
  instance: ProviderInstance,
  call: Call,
  caller: Caller,
): Promise<Reply> {
  const grant = methodOf(call) === 'ReadDataSource' && grants.beforeRead(typeIn(call));
  if (!grant) return courier.pass(instance, call, caller);

  const until = Math.min(deadlineOf(grant), performance.now() + retryForMs);
  for (let retries = 0; ; retries++) {
    const reply = await courier.pass(instance, call);
    const errors = errorsInRead(reply);
    const mayPass = errors.length > 0 && errors.every((each) => isDenial(each) && !isLasting(each));
    const pauseMs = Math.min(pauseBefore(retries), until - performance.now());
    if (!mayPass || pauseMs <= 0) return reply;
    journal.say(
      `data.${typeIn(call)} was denied soon after ${grant.label}. Retrying in ${formatDuration(pauseMs)}.`,
    );
    onRetry();
    await sleep(pauseMs, undefined, { signal: halted }).catch(() => undefined);
    if (halted.aborted) return reply;
  }
}
