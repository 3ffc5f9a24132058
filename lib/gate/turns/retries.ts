import { type Reply, STATUS } from '../plugin/grpc';
import { type Change, errorsIn, returnsState } from '../plugin/messages';

const FIRST_PAUSE_MS = 1_000;
const LONGEST_PAUSE_MS = 30_000;
/** A provider that gave up waiting quotes the last error that it saw, and its work may go on. */
const OUTCOME_UNKNOWN = /context deadline exceeded|context cancell?ed|timeout while waiting/;

const comparable = (text: string) => text.replace(/\s+/g, ' ').toLowerCase();

/** The text in `retryOn` by which a change is safe to send again, if it is. */
export function transientErrorIn(
  reply: Reply,
  { action }: Change,
  retryOn: readonly string[],
): string | undefined {
  if (reply.status !== STATUS.ok) return undefined;
  // The engine must learn of what a failed create has made, or nothing would ever remove it.
  if (action === 'create' && returnsState(reply)) return undefined;
  const matches = errorsIn(reply).map(({ summary, detail }) => {
    const message = comparable(`${summary} ${detail}`);
    if (OUTCOME_UNKNOWN.test(message)) return undefined;
    return retryOn.find((text) => message.includes(comparable(text)));
  });
  return matches.includes(undefined) ? undefined : matches[0];
}

/** Doubles with each failure, and varies so that changes which failed together part. */
export function pauseAfter(failures: number): number {
  const longest = Math.min(FIRST_PAUSE_MS * 2 ** (failures - 1), LONGEST_PAUSE_MS);
  return longest * (0.5 + Math.random() / 2);
}
