// A race has a signature that needs no rule: the change failed while others ran or were still to
// come, and it passes alone.
import { isDenial, isLasting, symptomOf } from '../../analysis/failures/symptoms';
import type { Journal } from '../journal';
import type { Claim } from '../locks/claim';
import { asOutcome, presumedOutcome, stateIn } from '../plugin/change-messages';
import type { Caller, Reply } from '../plugin/grpc';
import { agree } from './comparison';
import type { Courier } from './courier';
import { type Delivery, VANISHED } from './delivery';
import { type History, mentionOf } from './history';
import { type Members, missedPrerequisite, rivalsOf, sharedParent } from './races';
import type { ReadBack } from './read-back';
import type { Safety } from './safety';
import type { Traffic, Waiter } from './traffic';

export interface SecondTryProps {
  readonly courier: Courier;
  readonly history: History;
  readonly readBack: ReadBack;
  readonly safety: Safety;
  readonly traffic: Traffic;
  readonly journal: Pick<Journal, 'say' | 'advise'>;
}

export interface Failed {
  readonly delivery: Delivery;
  readonly caller: Caller;
  readonly failure: Reply;
  /** The provider's error, for the first line about it. */
  readonly words?: () => readonly string[];
}

/** A refusal comes at once. What fails later has been at work, and would take as long again. */
const SLOW_MS = 30_000;
/** After this many second tries of a type have failed in a row, its errors are taken to last. */
const MOST_FAILURES = 3;
const RULE = 'second try';

export class SecondTries {
  /** By type: the races that have been shown, whose members take turns from then on. */
  private readonly races = new Map<string, Members>();
  private readonly waiting = new Map<Waiter, Delivery>();
  private readonly failures = new Map<string, number>();

  constructor(private readonly props: SecondTryProps) {}

  /** Whether a clean failure is worth keeping from the engine until the other changes have ended. */
  mayHelp(delivery: Delivery, reply: Reply): boolean {
    const { start = 0, end = Infinity } = delivery.lastTry ?? {};
    const lasts = (error: string) =>
      isLasting(error) || isDenial(error) || symptomOf(error) === 'timeout';
    return (
      delivery.action !== 'update' &&
      end - start < SLOW_MS &&
      !this.hasGivenUp(delivery, reply) &&
      !delivery.errorsIn(reply).some(lasts)
    );
  }

  /**
   * Waits until nothing else runs, and sends the change alone.
   * @param answer gets the second reply, or nothing if the change was not sent again.
   */
  async attempt(failed: Failed, answer: (second?: Reply) => Promise<void>): Promise<void> {
    const { traffic, history, journal } = this.props;
    const { delivery, failure, words } = failed;
    const isTold = history.since(delivery).length > 0;
    if (isTold)
      journal.say(
        `${delivery.label} has failed. In case that was a race, it waits for the others.`,
        words,
      );
    const waiter: Waiter = {
      goesAlone: true,
      rank: () => this.rankOf(delivery),
      mayGoNext: () => this.races.has(delivery.type) || this.hasGivenUp(delivery, failure),
    };
    this.waiting.set(waiter, delivery);
    const isAlone = await traffic.stepAside(waiter);
    this.waiting.delete(waiter);
    if (!isAlone) return answer();
    try {
      await answer(await this.sendAlone({ ...failed, words: isTold ? undefined : words }));
    } finally {
      traffic.reopen();
    }
  }

  /** Takes note of a change that has passed after it had failed, and suggests the rule. */
  learnFrom(delivery: Delivery, failure: Reply): void {
    const { history, journal } = this.props;
    const [error = ''] = delivery.errorsIn(failure);
    const symptom = symptomOf(error);
    const members = sharedParent(delivery, error, history);
    // Whatever the cause, siblings that ran side by side may have overwritten each other.
    this.props.readBack.watch(members?.keys() ?? []);
    if (symptom === 'throttled') return;

    const missed = error === VANISHED ? undefined : missedPrerequisite(delivery, history);
    const speaksOfOrder = symptom === 'missing' || symptom === 'in-use';
    if (missed && (speaksOfOrder || !members || error.includes(missed.value))) {
      const { user, argument, other, attribute } = missed;
      journal.advise({
        id: idOf(user.type, 'after', other.type),
        mustFollow: {
          dependents: { [user.type]: [argument] },
          prerequisites: { [other.type]: [attribute] },
        },
      });
    } else if (members && !speaksOfOrder && !this.isExplained(delivery)) {
      for (const type of members.keys()) this.races.set(type, members);
      journal.advise({ id: idOf(delivery.type, 'turns'), takesTurns: Object.fromEntries(members) });
    }
  }

  /** The turn that a change needs because its kind has been seen to race. */
  claimsOf(delivery: Delivery): Claim[] {
    const members = this.races.get(delivery.type);
    const key = members && parentOf(members, delivery);
    if (key === undefined) return [];
    // No other apply has learnt this, so there is nothing to share with them.
    return [
      {
        lock: RULE,
        key,
        realm: [],
        capacity: 1,
        rule: RULE,
        isLocal: true,
        parent: { key, name: '' },
      },
    ];
  }

  /** Whether it met a sibling on the parent that we have guessed. If not, the guess was wrong. */
  private isExplained(failed: Delivery): boolean {
    const known = this.races.get(failed.type);
    return (
      !!known &&
      rivalsOf(failed).some((rival) => parentOf(known, rival) === parentOf(known, failed))
    );
  }

  private async sendAlone({
    delivery,
    caller,
    failure,
    words,
  }: Failed): Promise<Reply | undefined> {
    const { courier, history, safety, journal } = this.props;
    if (history.since(delivery).length === 0 || this.hasGivenUp(delivery, failure))
      return undefined;
    const objection = await safety.objection(delivery, failure);
    if (objection) {
      journal.say(`${delivery.label} gets no second try, since ${objection}.`);
      return undefined;
    }

    delivery.entry.onRetry();
    const sent = await courier.send(delivery, caller);
    sent.endTurn();
    const reply = (await this.foundAfterAll(delivery, failure)) ?? sent.reply;
    const signature = signatureOf(delivery, failure);
    this.failures.set(
      signature,
      delivery.hasSucceeded ? 0 : (this.failures.get(signature) ?? 0) + 1,
    );
    journal.say(
      `${delivery.label} ${delivery.hasSucceeded ? 'passed' : 'failed again'} on its second try, alone.`,
      words,
    );
    if (delivery.hasSucceeded) this.learnFrom(delivery, failure);
    await this.props.readBack.restoreLossesOf(delivery);
    return reply;
  }

  /**
   * A write that one sibling has undone may have been put back by another. The second try then fails
   * on the object that the first has made, so that is read and given to the engine.
   */
  private async foundAfterAll(create: Delivery, failure: Reply): Promise<Reply | undefined> {
    const { courier, history } = this.props;
    const { lastTry } = create;
    const hadVanished = create.errorsIn(failure).includes(VANISHED);
    const id = hadVanished && !create.object ? history.idFor(create) : undefined;
    const found = id && (await courier.read(create, presumedOutcome(create.call, id)));
    if (!lastTry || !found || !agree(create, stateIn(found), create.configuration))
      return undefined;
    return (lastTry.reply = asOutcome(found));
  }

  /** One that names another that waits, or whose object another still uses, goes after that. */
  private rankOf(delivery: Delivery): number {
    const needs = (other: Delivery) =>
      delivery.action === 'delete' ? mentionOf(other, delivery) : mentionOf(delivery, other);
    return Number([...this.waiting.values()].some((other) => needs(other)));
  }

  private hasGivenUp(delivery: Delivery, failure: Reply): boolean {
    return (this.failures.get(signatureOf(delivery, failure)) ?? 0) >= MOST_FAILURES;
  }
}

function parentOf(members: Members, { type, arguments: given }: Delivery): string | undefined {
  const values = members.get(type)?.map((attribute) => given.get(attribute));
  return values && JSON.stringify([[...members.keys()], values]);
}

/** Equal for failures that differ only in names and numbers. */
function signatureOf(delivery: Delivery, failure: Reply): string {
  const error = [...delivery.arguments.values()].reduce(
    (text, value) => text.replaceAll(value, ''),
    delivery.errorsIn(failure).join(),
  );
  return `${delivery.type} ${error.replace(/\S*\d\S*/g, '')}`;
}

const idOf = (...words: string[]) => words.join('-').replaceAll('_', '-');
