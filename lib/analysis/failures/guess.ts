// Guesses why a change failed with no rule: from what its error says, and what went on around it.
import type { LoggedChange } from './apply-log';
import type { Circumstances } from './circumstances';
import { whyDeleteFailed } from './failed-delete';
import { whyWriteFailed } from './failed-write';
import { tidied } from './gist';
import { isLasting, signIn, type Symptom } from './symptoms';
import { byTimelineAlone } from './timeline';

export type Cause =
  /** It collided with changes that ran beside it. */
  | 'overlap'
  /** It collided with something that the log does not show. */
  | 'unseen-writer'
  /** The service has failed by itself, perhaps under changes that ran at once. */
  | 'overloaded'
  | 'throttled'
  /** It started before something that it needs. */
  | 'too-early'
  /** What it needs was done, and had not taken effect. */
  | 'lag'
  /** One of the last two, and the log does not show what it needed. */
  | 'not-ready'
  /** A value that is called invalid names something new. */
  | 'unseen'
  /** It was deleted before what uses it. */
  | 'deleted-too-early'
  /** It was deleted before the update that stops using it. */
  | 'deleted-before-update'
  /** What held it was deleted first, and took it along. */
  | 'deleted-too-late'
  /** It needs something that this apply has deleted. */
  | 'needs-deleted'
  /** What used it was deleted, and the service had not let go. */
  | 'delete-lag'
  /** The error says that the object of the same name is still being deleted. */
  | 'lingering'
  /** It is replaced, and the old one must outlast the switch to the new one. */
  | 'must-create-first'
  /** The object of the same name was not deleted yet. */
  | 'must-delete-first'
  /** Another change made an object of that name along the way. */
  | 'made-by-another'
  /** What it attaches is attached already. */
  | 'attached'
  /** A data source looked for something that was not there yet. */
  | 'read-too-early'
  /** It was written, and then not found. */
  | 'vanished'
  | 'timeout';

export interface Guess {
  readonly cause: Cause;
  /** The other changes that it is about, the likeliest first. */
  readonly others: readonly Pick<LoggedChange, 'address' | 'unit'>[];
  /** A lasting fault fits the log as well as this does. */
  readonly isOpen?: boolean;
}

export interface Clues extends Circumstances {
  /** The error on one line. */
  readonly text: string;
  readonly symptom: Symptom | undefined;
}

/** Has none only if the error names a lasting cause, or the log shows no other change. */
export function guessAt(circumstances: Circumstances): Guess | undefined {
  const { change, failure } = circumstances;
  const text = tidied(failure.message);
  const clues = { ...circumstances, text, symptom: signIn(text)?.symptom };
  const isDelete = change ? change.operation === 'delete' : startsWithDelete(text);
  const byWords = isDelete ? whyDeleteFailed(clues) : whyWriteFailed(clues);
  if (byWords || clues.symptom === 'lasting' || isLasting(failure.message)) return byWords;
  return byTimelineAlone(clues);
}

/** Providers start an error with what they were doing. */
function startsWithDelete(error: string): boolean {
  return /\b(?:creat|updat|(delet|remov|destroy))/i.exec(error)?.[1] !== undefined;
}
