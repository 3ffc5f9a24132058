// Guesses why a change failed with no rule: from what its error says, and what went on around it.
import { blockAddressOf, parseAddress } from '../../terraform/addresses';
import type { LoggedChange } from './apply-log';
import type { Circumstances } from './circumstances';
import { tidied } from './gist';
import {
  isLasting,
  signIn,
  speaksOfBadCredential,
  speaksOfHolder,
  speaksOfLag,
  speaksOfLeftover,
  type Symptom,
} from './symptoms';

export type Cause =
  /** It collided with changes that ran beside it. */
  | 'overlap'
  /** It collided with something that the log does not show. */
  | 'unseen-writer'
  | 'throttled'
  /** It started before something that it needs. */
  | 'too-early'
  /** What it needs was done, and had not taken effect. */
  | 'lag'
  /** It was deleted before what uses it. */
  | 'deleted-too-early'
  /** What held it was deleted first, and took it along. */
  | 'deleted-too-late'
  /** What used it was deleted, and the service had not let go. */
  | 'delete-lag'
  /** The error says that the object of the same name is still being deleted. */
  | 'lingering'
  /** It is replaced, and the old one must outlast the switch to the new one. */
  | 'must-create-first'
  /** The object of the same name was not deleted yet. */
  | 'must-delete-first'
  /** It was written, and then not found. */
  | 'vanished'
  | 'timeout'
  /** Races give such an error, so do lasting faults, and the log does not tell which. */
  | 'perhaps-not-ready'
  | 'perhaps-in-use'
  | 'perhaps-unseen'
  | 'perhaps-taken'
  | 'perhaps-overloaded';

export interface Guess {
  readonly cause: Cause;
  /** The other changes that it is about, the likeliest first. */
  readonly others: readonly LoggedChange[];
}

const GRANT = /role|polic|iam|grant|permission|member|acl|binding|access|project_service/;
const CREDENTIAL = /_(password|credential|access_key|token)$/;
/** A wait that the author put in says nothing of what it waits for. */
const PAUSE = /^(time_sleep|null_resource|terraform_data)$/;
/** Words of types that tell no two apart. */
const FILLER = /^(v\d|resource|this|main|default|for|and|the)$/;

export function guessAt(circumstances: Circumstances): Guess | undefined {
  const { change, failure, before } = circumstances;
  const text = tidied(failure.message);
  const symptom = signIn(text)?.symptom;
  const isDelete = change ? change.operation === 'delete' : startsWithDelete(text);
  const likeliest = (changes: readonly LoggedChange[]) => mostRelated(changes, text, change);

  const credentials = speaksOfBadCredential(text) ? before.filter(isNewCredential) : [];
  if (credentials.length > 0) return { cause: 'lag', others: credentials };
  if (speaksOfBadCredential(text) && !showsStart(change))
    return { cause: 'perhaps-not-ready', others: [] };
  if (isLasting(failure.message)) return undefined;
  if (isDelete && (symptom === 'in-use' || (symptom !== 'denied' && speaksOfHolder(text))))
    return whyInUse(circumstances, likeliest);
  if (!isDelete && speaksOfLeftover(text)) return { cause: 'lingering', others: [] };

  if (symptom === 'lasting') return undefined;
  if (isDelete && (symptom === 'invalid' || !symptom)) {
    const late = likeliest(lateToLetGo(circumstances));
    if (late.length > 0) return { cause: 'perhaps-in-use', others: late };
  }
  if (symptom === 'invalid') return isDelete ? undefined : whyInvalid(circumstances, text);
  if (symptom === 'timeout' || symptom === 'throttled') return { cause: symptom, others: [] };
  if (symptom === 'duplicate' || symptom === 'in-use') return whyTaken(circumstances);
  if (isDelete && symptom === 'missing') return whyGone(circumstances, likeliest);
  if (symptom === 'missing' || symptom === 'denied' || (!symptom && speaksOfLag(text)))
    return isDelete ? undefined : whyNotReady(circumstances, symptom === 'denied', text);
  return whyCollided(circumstances, symptom, likeliest);
}

const isNewCredential = (change: LoggedChange) =>
  change.operation === 'create' && CREDENTIAL.test(typeOf(change));

/** Providers start an error with what they were doing. */
function startsWithDelete(error: string): boolean {
  return /\b(?:creat|updat|(delet|remov|destroy))/i.exec(error)?.[1] !== undefined;
}

type Ranking = (changes: readonly LoggedChange[]) => LoggedChange[];

const lettingGo = (changes: readonly LoggedChange[], failed?: LoggedChange) =>
  changes.filter((other) => other.operation !== 'create' && !isSibling(other, failed));

const lateToLetGo = ({ change, beside, after }: Circumstances) =>
  lettingGo([...beside, ...after], change).filter(({ hasSucceeded }) => hasSucceeded);

function whyInUse(circumstances: Circumstances, likeliest: Ranking): Guess | undefined {
  const { failure, change, before } = circumstances;
  // What users have put into a bucket stays there, whatever the order.
  const holdsData = /not ?empty/i.test(failure.message);
  if (change?.isReplaced && !holdsData) return { cause: 'must-create-first', others: [] };
  const late = likeliest(lateToLetGo(circumstances));
  if (late.length > 0) return { cause: 'deleted-too-early', others: late };
  if (holdsData) return undefined;
  const done = likeliest(lettingGo(before, change));
  if (done.length > 0) return { cause: 'delete-lag', others: done };
  return { cause: change?.isReplaced === false ? 'delete-lag' : 'must-create-first', others: [] };
}

function whyGone({ change, beside, before }: Circumstances, likeliest: Ranking): Guess | undefined {
  const others = likeliest(
    lettingGo([...beside, ...before], change).filter(({ hasSucceeded }) => hasSucceeded),
  );
  return others.length > 0 ? { cause: 'deleted-too-late', others } : undefined;
}

function whyTaken({ change, beside, after, before }: Circumstances): Guess | undefined {
  const namesakes = (changes: readonly LoggedChange[]) =>
    changes.filter((other) => other.operation === 'delete' && isOfType(other, change));
  const late = namesakes([...beside, ...after]);
  if (late.length > 0) return { cause: 'must-delete-first', others: late };
  const done = namesakes(before);
  if (done.length > 0) return { cause: 'delete-lag', others: done };
  if (change?.isReplaced) return { cause: 'must-delete-first', others: [] };
  return showsStart(change) ? undefined : { cause: 'perhaps-taken', others: [] };
}

function whyNotReady(
  { change, beside, after, before }: Circumstances,
  isDenied: boolean,
  error: string,
): Guess | undefined {
  const isLag = speaksOfLag(error);
  const couldHelp = (other: LoggedChange) =>
    other.operation !== 'delete' && other.hasSucceeded && !isSibling(other, change);
  // Something has always finished earlier or later, so that alone is no sign.
  const isSign = (other: LoggedChange) => isLag || mentionsOf(other, error, change) > 0;
  const late = [...beside, ...after].filter(couldHelp);
  const all = [...late, ...before.filter(couldHelp)];
  const grants = isDenied ? all.filter((other) => GRANT.test(typeOf(other))) : [];
  const ranked = mostRelated(grants.length > 0 ? grants : all.filter(isSign), error, change);
  // Of two that the error speaks of alike, the one that was not done is the likelier.
  const tooLate = ranked.filter((other) => late.includes(other));
  if (tooLate.length > 0) return { cause: 'too-early', others: tooLate };
  if (ranked.length > 0 || isLag) return { cause: 'lag', others: ranked };

  const isOpen = !showsStart(change) || (!isDenied && all.length + beside.length > 0);
  return isOpen ? { cause: 'perhaps-not-ready', others: late } : undefined;
}

/** Only a log that shows what was made around it can clear an invalid value of being a new reference. */
function whyInvalid(
  { change, beside, after, before }: Circumstances,
  error: string,
): Guess | undefined {
  const isSign = (other: LoggedChange) =>
    other.operation === 'create' && other.hasSucceeded && mentionsOf(other, error, change) > 0;
  const others = mostRelated([...beside, ...after, ...before].filter(isSign), error, change);
  return others.length > 0 || !showsStart(change) ? { cause: 'perhaps-unseen', others } : undefined;
}

function whyCollided(
  { change, beside, before }: Circumstances,
  symptom: Symptom | undefined,
  likeliest: Ranking,
): Guess | undefined {
  const alike = beside.filter((other) => isOfType(other, change));
  if (symptom === undefined) {
    // With no word of a conflict, the only sign is that like changes fared differently.
    const isSign = alike.some(({ hasSucceeded }) => hasSucceeded);
    return isSign ? { cause: 'overlap', others: alike } : undefined;
  }
  if (alike.length > 0) return { cause: 'overlap', others: alike };
  if (symptom === 'vanished') return { cause: 'vanished', others: [] };
  // With nothing beside it, a server's fault right after a create is that of a service that still starts.
  if (symptom !== 'conflict' && beside.length === 0 && before[0]?.operation === 'create')
    return { cause: 'perhaps-not-ready', others: [] };
  if (symptom !== 'conflict') return { cause: 'perhaps-overloaded', others: beside };
  const others = likeliest(beside);
  return { cause: others.length === 0 && showsStart(change) ? 'unseen-writer' : 'overlap', others };
}

/** Without the line on which a change started, a log cannot show that nothing ran around it. */
export function showsStart(change: LoggedChange | undefined): boolean {
  return change !== undefined && change.startedAt >= 0;
}

/** Those of which the error says the most. */
function mostRelated(changes: readonly LoggedChange[], error: string, failed?: LoggedChange) {
  const candidates = changes.filter((change) => !PAUSE.test(typeOf(change)));
  const scores = candidates.map((change) => mentionsOf(change, error, failed));
  const best = Math.max(...scores);
  return candidates.filter((_, at) => scores[at] === best);
}

/** Counts its ID and the words of its type and name, but for those that the failed change shares. */
function mentionsOf(change: LoggedChange, error: string, failed?: LoggedChange): number {
  const shared = failed ? wordsOf(failed) : [];
  const own = wordsOf(change).filter((word) => !shared.includes(word));
  const id = change.id && change.id.length > 3 ? [change.id.toLowerCase()] : [];
  const text = error.toLowerCase();
  return [...own, ...id].filter((word) => text.includes(word)).length;
}

function wordsOf({ address }: LoggedChange): string[] {
  const { type, name } = parseAddress(address);
  const [, ...words] = `${type}_${name}`.toLowerCase().split(/[_-]/);
  return words.filter((word) => word.length > 2 && !FILLER.test(word));
}

export const typeOf = ({ address }: LoggedChange): string => parseAddress(address).type;

const isOfType = (one: LoggedChange, other?: LoggedChange) =>
  other !== undefined && typeOf(one) === typeOf(other);

/** Instances of one block cannot need each other. */
const isSibling = (one: LoggedChange, other?: LoggedChange) =>
  other !== undefined &&
  one.unit === other.unit &&
  blockAddressOf(one.address) === blockAddressOf(other.address);
