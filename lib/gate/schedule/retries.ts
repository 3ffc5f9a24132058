// Sends a change again after a pause, for as long as its error is one that passes with time.
import { isLasting, namesAnotherCause } from '../../analysis/failures/symptoms';
import { formatDuration } from '../../terraform/durations';
import { type Reply, STATUS } from '../plugin/grpc';
import { type Diagnostic, errorsIn, withErrors } from '../plugin/messages';
import type { Delivery } from './delivery';
import { deadlineOf, GRANT_LAG_MS, type Grants } from './grants';
import type { Safety } from './safety';

/** Why an error is expected to pass. */
interface Hope {
  /** For people, after the change's name. */
  readonly reason: string;
  /** The latest time for another try. */
  readonly until: number;
  /** No rule knows the error. It has only said so itself. */
  readonly isGuess?: boolean;
}

export interface RetryProps {
  readonly safety: Safety;
  readonly retryForMs: number;
  /** Whether to follow an error's own advice to try again, where no rule knows it. */
  readonly followsAdvice: boolean;
  readonly grants: Pick<Grants, 'beforeChange'>;
}

/** It is empty if the error is not one that passes with time. */
export interface Verdict {
  readonly reason?: string;
  readonly pauseMs?: number;
  /** Why there is no further try, although the error is of that kind. */
  readonly ending?: string;
}

const FIRST_PAUSE_MS = 1_000;
const LONGEST_PAUSE_MS = 30_000;
const ADVISED_TRIES = 4;
const ADVISES_WAITING =
  /\b(try|retry)( \w+){0,3} (again|later|after|shortly)\b|please (retry|wait)|wait (for|until) .{0,60}(finish|complete)|too ?many ?requests|rate ?limit|throttl/i;

/** It varies, so that calls which have failed together do not come back together. */
export function pauseBefore(retry: number): number {
  return Math.min(FIRST_PAUSE_MS * 2 ** retry, LONGEST_PAUSE_MS) * (0.5 + Math.random() / 2);
}

/** The timed tries of one change. */
export class Retries {
  /** Whether it was sent again on the error's own advice. */
  hasGuessed = false;
  private count = 0;
  private firstFailedAt?: number;

  constructor(
    private readonly delivery: Delivery,
    private readonly props: RetryProps,
  ) {}

  /** Decides what follows a clean failure. */
  async after(reply: Reply, now = performance.now()): Promise<Verdict> {
    const { delivery, props } = this;
    const start = (this.firstFailedAt ??= now);
    const hopes = await Promise.all(
      delivery.errorsIn(reply).map((error) => this.hopeIn(error, start)),
    );
    const [hope] = hopes;
    if (!hope || hopes.includes(undefined)) return {};

    const { reason, until, isGuess = false } = hope;
    const end = (ending: string) => (isGuess ? {} : { reason, ending });
    const deadline = start + props.retryForMs;
    if (now >= deadline) return end('retryFor has ended.');
    if (now >= until)
      return end(`That was ${formatDuration(GRANT_LAG_MS)} ago, so the error lasts.`);
    const objection = await props.safety.objection(delivery, reply, true);
    if (objection) return end(`It is not sent again, since ${objection}.`);

    this.hasGuessed ||= isGuess;
    return { reason, pauseMs: Math.min(pauseBefore(this.count++), until - now, deadline - now) };
  }

  private async hopeIn(error: string, start: number): Promise<Hope | undefined> {
    const { delivery, props } = this;
    const text = delivery.ruling.transientIn(error);
    if (text !== undefined) return { reason: `met "${text}"`, until: Infinity };
    if (isLasting(error)) return undefined;

    const grant = await props.grants.beforeChange(delivery, error);
    if (grant && deadlineOf(grant) > start)
      return { reason: `was denied soon after ${grant.label}`, until: deadlineOf(grant) };

    const mayFollow =
      props.followsAdvice && delivery.action !== 'update' && !namesAnotherCause(error);
    return mayFollow && this.count < ADVISED_TRIES && ADVISES_WAITING.test(error)
      ? { reason: 'was told to try again', until: Infinity, isGuess: true }
      : undefined;
  }
}

/** The reply for the engine, with the first error too if the last try has failed differently. */
export function conclusion(earlier: readonly Reply[], last: Reply): Reply {
  const unanswered = { summary: last.reason || 'The provider did not answer.', detail: '' };
  const outcome = last.status === STATUS.ok ? last : withErrors(earlier.at(-1), [unanswered]);
  const errors = errorsIn(outcome);
  const [first] = earlier;
  if (!first || errors.length === 0) return outcome;

  const isNew = (error: Diagnostic) =>
    !errors.some(({ summary, detail }) => summary === error.summary && detail === error.detail);
  const firstErrors = errorsIn(first)
    .filter(isNew)
    .map(({ summary, detail }) => ({ summary: `At the first try: ${summary}`, detail }));
  return withErrors(outcome, firstErrors);
}
