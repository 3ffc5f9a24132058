// An object that reads back with another value has not always lost a write: an autoscaler may have set
// the value, or its provider may always read it differently. A loss needs a change that could have caused it.
import { existsOnlyInState, isCredential } from '../../providers/sending-again';
import { oncePer } from '../../terraform/memoized';
import type { Difference } from './comparison';
import type { Delivery } from './delivery';
import { ACCOUNT, isOwnName } from './history';
import { NOISE } from './races';

export interface Evidence {
  /** What another change's object has read back as. */
  readonly differencesOf: (other: Delivery) => readonly Difference[];
  /** Whether the plan had already found this path changed outside of Terraform. */
  readonly hadDrifted: (path: string) => boolean;
}

/** Whether a change that ran beside a write could have left this difference in its object. */
export function hasSuspect(write: Delivery, difference: Difference, evidence: Evidence): boolean {
  const { path, value, mayBeOld, isBlank } = difference;
  const isSuspect = (rival: Delivery) => {
    const isSibling = rival.type === write.type;
    const theirs = evidence.differencesOf(rival).filter((each) => isSibling && each.path === path);
    // A race has a winner, and one that lacks the very same value is not it.
    if (theirs.some((each) => each.value === value)) return false;
    if (haveNameInCommon(write, rival)) return true;

    // Both may still write one document that neither names, such as the settings of an account.
    if (rival.instance.pool !== write.instance.pool || addressOf(write) || !mayBeOld) return false;
    const hasWon = isSibling && theirs.length === 0;
    if (write.action === 'update') return hasWon || !evidence.hadDrifted(path);
    // An old copy would lack all of a named object, but some providers read a missing one as blank.
    return !isCredential(write.type) && (!hasName(write) || (hasWon && isBlank));
  };
  return [...(write.lastTry?.beside ?? [])].some(
    (rival) => !existsOnlyInState(rival.type) && isSuspect(rival),
  );
}

function hasName({ type, arguments: given }: Delivery): boolean {
  return [...given.keys()].some((attribute) => isOwnName(attribute, type));
}

function haveNameInCommon(write: Delivery, rival: Delivery): boolean {
  const address = addressOf(write);
  const theirs = namesIn(rival);
  return [...(address ? wordsIn(address) : namesIn(write))].some((name) => theirs.has(name));
}

/** A cloud's full ID, which names every parent of the object. */
function addressOf({ result }: Delivery): string | undefined {
  return [...result.at('id'), ...result.at('arn')].find((id) => ACCOUNT.test(id));
}

/** Any argument may name a parent, so all count but those that are known not to. */
const namesIn = oncePer(({ configured, result }: Delivery): ReadonlySet<string> => {
  const isIdentity = (path: string) => /(^|_)(id|arn|name)$/.test(path);
  const texts = [
    ...configured.texts.filter(([path]) => isIdentity(path) || !NOISE.test(path)),
    ...result.texts.filter(([path]) => isIdentity(path)),
  ];
  return new Set(texts.flatMap(([, text]) => wordsIn(text)));
});

/** On Azure a write reaches no further than the topmost resource of its ID. */
const AZURE_RESOURCE = /^\/subscriptions\/.*?\/providers\/[^/]+\/[^/]+\/([^/|]+)/;

function wordsIn(text: string): string[] {
  return text
    .toLowerCase()
    .split('|')
    .flatMap((id) => AZURE_RESOURCE.exec(id)?.[1] ?? id.replace(ACCOUNT, '').split(/[/:]/))
    .filter(Boolean);
}
