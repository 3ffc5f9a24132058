import { type Reply, STATUS } from '../plugin/grpc';
import { type Change, type Diagnostic, errorsIn } from '../plugin/messages';
import { returnsState, withErrors } from '../plugin/messages';

export interface Retry {
  /** The text in `retryOn` that the error has. */
  readonly error: string;
  /** 0 once the time for retries is over. */
  readonly pauseMs: number;
}

const FIRST_PAUSE_MS = 1_000;
const LONGEST_PAUSE_MS = 30_000;
/** A provider that gave up waiting quotes the last error that it saw, and its work may go on. */
const OUTCOME_UNKNOWN = /context deadline exceeded|context cancell?ed|timeout while waiting/;

const comparable = (text: string) => text.replace(/\s+/g, ' ').toLowerCase();

/** The tries of one change. */
export class Retries {
  private readonly refusals: Reply[] = [];
  private deadline?: number;

  constructor(
    private readonly change: Pick<Change, 'action'>,
    private readonly retryOn: readonly string[],
    private readonly retryForMs: number,
  ) {}

  /** Returns nothing unless the change has failed so that it is safe to send again. */
  after(reply: Reply, now = performance.now()): Retry | undefined {
    const error = this.transientErrorIn(reply);
    if (error === undefined) return undefined;
    this.deadline ??= now + this.retryForMs;
    const longest = Math.min(FIRST_PAUSE_MS * 2 ** this.refusals.length, LONGEST_PAUSE_MS);
    this.refusals.push(reply);
    // It varies, so that changes which have failed together part.
    const pause = longest * (0.5 + Math.random() / 2);
    return { error, pauseMs: Math.max(0, Math.min(pause, this.deadline - now)) };
  }

  /** The reply for the engine, with the first error too if the last try has failed differently. */
  conclusion(last: Reply): Reply {
    const unanswered = { summary: last.reason || 'The provider did not answer.', detail: '' };
    const outcome =
      last.status === STATUS.ok ? last : withErrors(this.refusals.at(-1), [unanswered]);
    const errors = errorsIn(outcome);
    const [first] = this.refusals;
    if (!first || errors.length === 0) return outcome;

    const isNew = (error: Diagnostic) =>
      !errors.some(({ summary, detail }) => summary === error.summary && detail === error.detail);
    const earlier = errorsIn(first)
      .filter(isNew)
      .map(({ summary, detail }) => ({ summary: `At the first try: ${summary}`, detail }));
    return withErrors(outcome, earlier);
  }

  private transientErrorIn(reply: Reply): string | undefined {
    if (reply.status !== STATUS.ok) return undefined;
    // The engine must learn of what a failed create has made, or nothing would ever remove it.
    if (this.change.action === 'create' && returnsState(reply)) return undefined;
    const matches = errorsIn(reply).map(({ summary, detail }) => {
      const message = comparable(`${summary} ${detail}`);
      if (OUTCOME_UNKNOWN.test(message)) return undefined;
      return this.retryOn.find((text) => message.includes(comparable(text)));
    });
    return matches.includes(undefined) ? undefined : matches[0];
  }
}
