// Guesses why a create or an update failed.
import { parseAddress } from '../../terraform/addresses';
import type { Failure, LoggedChange } from './apply-log';
import { showsStart } from './circumstances';
import { whyCollided } from './collision';
import type { Clues, Guess } from './guess';
import { isOfType, isSibling, mentionsOf, mostRelated, quotesId, typeOf } from './related';
import {
  isLasting,
  speaksOfAttachment,
  speaksOfBadCredential,
  speaksOfLag,
  speaksOfLeftover,
  speaksOfOtherWork,
  speaksOfReadingBack,
} from './symptoms';

const GRANT = /role|polic|iam|grant|permission|member|acl|binding|access|project_service/;
const CREDENTIAL = /_(password|credential|access_key|token)$/;

export function whyWriteFailed(clues: Clues): Guess | undefined {
  const { change, failure, before, text, symptom } = clues;
  if (speaksOfBadCredential(text)) {
    const others = before.filter((each) => isMade(each) && CREDENTIAL.test(typeOf(each)));
    if (others.length > 0) return { cause: 'lag', others };
    if (!showsStart(change)) return { cause: 'not-ready', others: [], isOpen: true };
  }
  if (isLasting(failure.message)) return undefined;
  if (speaksOfLeftover(text)) return { cause: 'lingering', others: [] };
  if (speaksOfAttachment(text)) return whyAttached(clues);
  if (symptom === 'missing' && isOfDataSource(failure))
    return { cause: 'read-too-early', others: [], isOpen: true };

  switch (symptom) {
    case 'lasting':
      return undefined;
    case 'duplicate':
    case 'in-use':
      return whyTaken(clues);
    case 'missing':
    case 'denied':
      return whyNotThere(clues) ?? whyNotReady(clues);
    case 'invalid':
    case undefined:
      if (speaksOfLag(text)) return whyNotReady(clues);
      return besideNamesake(clues, true) ?? (symptom ? whyInvalid(clues) : whyCollided(clues));
    case 'conflict':
      return (
        (speaksOfOtherWork(text) ? whyStillBusy(clues) : whyBareConflict(clues)) ??
        whyCollided(clues)
      );
    case 'server-error':
      return whyServerFailed(clues);
    default:
      return whyCollided(clues);
  }
}

const isOfDataSource = ({ address }: Failure) =>
  address !== undefined && parseAddress(address).kind === 'data';

const isMade = (change: LoggedChange) => change.operation === 'create' && change.hasSucceeded;

const mayHaveProvided = (other: LoggedChange, failed?: LoggedChange) =>
  other.operation !== 'delete' && other.hasSucceeded && !isSibling(other, failed);

const namesakesIn = (changes: readonly LoggedChange[], { change, text, symptom }: Clues) =>
  changes.filter(
    (other) =>
      other.operation === 'delete' &&
      (isOfType(other, change) || (symptom === 'duplicate' && quotesId(text, other))),
  );

function besideNamesake(clues: Clues, isOpen: boolean): Guess | undefined {
  const others = namesakesIn([...clues.beside, ...clues.after], clues);
  return others.length > 0 ? { cause: 'must-delete-first', others, isOpen } : undefined;
}

function whyTaken(clues: Clues): Guess | undefined {
  const { change, before } = clues;
  const late = besideNamesake(clues, false);
  if (late) return late;
  const done = namesakesIn(before, clues);
  if (done.length > 0) return { cause: 'delete-lag', others: done };
  if (change?.isReplaced) return { cause: 'must-delete-first', others: [] };
  return showsStart(change) ? undefined : { cause: 'must-delete-first', others: [], isOpen: true };
}

/** Two attachments of one thing fail in either order. Only a change that frees it can have come too late. */
function whyAttached(clues: Clues): Guess {
  const { change, beside, after } = clues;
  const taken = showsStart(change) ? whyTaken(clues) : undefined;
  const others = [...beside, ...after, ...clues.before.slice(0, 1)].filter(
    ({ operation }) => operation !== 'create',
  );
  return taken ?? { cause: 'attached', others };
}

/** What is missing may be something that this apply has deleted, or the new object itself. */
function whyNotThere({ change, beside, before, text, symptom }: Clues): Guess | undefined {
  const all = [...beside, ...before];
  const isBack = ({ id }: LoggedChange) => all.some((other) => isMade(other) && other.id === id);
  const gone = all.filter(
    (other) => other.operation === 'delete' && quotesId(text, other) && !isBack(other),
  );
  const others = gone.filter(({ address }) => address !== change?.address);
  if (symptom === 'missing' && others.length > 0) return { cause: 'needs-deleted', others };
  const type = change?.operation === 'create' ? typeOf(change) : undefined;
  return speaksOfReadingBack(text, type) ? { cause: 'vanished', others: [] } : undefined;
}

function whyNotReady(clues: Clues): Guess | undefined {
  const { change, beside, after, before, text, symptom } = clues;
  const [isLag, isDenied] = [speaksOfLag(text), symptom === 'denied'];
  const couldHelp = (other: LoggedChange) => mayHaveProvided(other, change);
  // Something has always finished earlier or later, so that alone is no sign.
  const isSign = (other: LoggedChange) => isLag || mentionsOf(other, text, change) > 0;
  const late = [...beside, ...after].filter(couldHelp);
  const all = [...late, ...before.filter(couldHelp)];
  const grants = isDenied ? all.filter((other) => GRANT.test(typeOf(other))) : [];
  const ranked = mostRelated(grants.length > 0 ? grants : all.filter(isSign), text, change);
  // Of two that the error speaks of alike, the one that was not done is the likelier.
  const tooLate = ranked.filter((other) => late.includes(other));
  if (tooLate.length > 0) return { cause: 'too-early', others: tooLate };
  if (ranked.length > 0 || isLag) return { cause: 'lag', others: ranked };

  if (!showsStart(change)) return { cause: 'not-ready', others: late, isOpen: true };
  if (isDenied || all.length + beside.length > 0) return undefined;
  // With nothing else in the apply, only its own object can have been too new to be read.
  const hasRead =
    change?.operation === 'create' && /\bGET\b|\b([Rr]ead|[Rr]etriev)ing\b/.test(text);
  return hasRead ? { cause: 'vanished', others: [], isOpen: true } : undefined;
}

/** Only a log that shows what was made around it can clear an invalid value of being a new reference. */
function whyInvalid({ change, beside, after, before, text }: Clues): Guess | undefined {
  const isSign = (other: LoggedChange) => isMade(other) && mentionsOf(other, text, change) > 0;
  const others = mostRelated([...beside, ...after, ...before].filter(isSign), text, change);
  const mayBeRace = others.length > 0 || !showsStart(change);
  return mayBeRace ? { cause: 'unseen', others, isOpen: true } : undefined;
}

/** A 409 may also mean that the name is taken, or that the parent is still starting. */
function whyBareConflict(clues: Clues): Guess | undefined {
  const last = justBefore(clues);
  const [deleted, made] = [namesakesIn(last, clues), last.filter(isMade)];
  if (deleted.length > 0) return { cause: 'delete-lag', others: deleted };
  const lag: Guess = { cause: 'lag', others: made, isOpen: true };
  return besideNamesake(clues, false) ?? (made.length > 0 ? lag : undefined);
}

/** What the error calls busy may be what this apply has only just made. */
function whyStillBusy(clues: Clues): Guess | undefined {
  const { change, text } = clues;
  const others = justBefore(clues).filter(
    (other) => isMade(other) && mentionsOf(other, text, change) > 0,
  );
  return others.length > 0 ? { cause: 'lag', others } : undefined;
}

/** The change that ended last before the failed one, if that ran alone. */
const justBefore = ({ beside, before }: Clues) => (beside.length > 0 ? [] : before.slice(0, 1));

/** A service often fails on an object that it has only just made. */
function whyServerFailed(clues: Clues): Guess | undefined {
  const guess = whyCollided(clues);
  const others = clues.before.filter((other) => isMade(other) && quotesId(clues.text, other));
  return guess?.isOpen && others.length > 0 ? { cause: 'lag', others } : guess;
}
