// What the races of this apply have taught: which changes take turns from now on, and which rule
// would have prevented each race.
import { symptomOf } from '../../analysis/failures/symptoms';
import type { Journal } from '../journal';
import type { Claim } from '../locks/claim';
import type { Reply } from '../plugin/grpc';
import { type Delivery, VANISHED } from './delivery';
import { type History, type Mention, mentionOf } from './history';
import { isReference, type Members, missedPrerequisite, rivalsIn, sharedParent } from './races';

const RULE = 'second try';

export class Lessons {
  /** The types whose changes may have overwritten each other. */
  readonly racingTypes = new Set<string>();
  /** By type: the queues that have been guessed. */
  private readonly queues = new Map<string, Members>();

  constructor(
    private readonly history: History,
    private readonly journal: Pick<Journal, 'advise'>,
  ) {}

  /** For a change that has passed after it had failed. */
  learnFromFailure(delivery: Delivery, failure: Reply): void {
    const { history } = this;
    const [error = ''] = delivery.errorsIn(failure);
    const symptom = symptomOf(error);
    const rivals = rivalsIn(delivery, delivery.tries.slice(0, -1));
    const members = sharedParent(delivery, rivals, error, history);
    // Whatever the cause, siblings that ran side by side may have overwritten each other.
    for (const type of members?.keys() ?? []) this.racingTypes.add(type);
    if (symptom === 'throttled') return;

    const missed = error === VANISHED ? undefined : missedPrerequisite(delivery, history);
    const speaksOfOrder = symptom === 'missing' || symptom === 'in-use';
    if (missed && (speaksOfOrder || !members || error.includes(missed.value))) {
      this.adviseOrder(missed.user, missed);
    } else if (members && !speaksOfOrder) this.addQueue(members, delivery, rivals);
  }

  /** For a delete that has failed for good: what it names may have been deleted first, and taken it along. */
  learnFromRemoval(removal: Delivery, failure: Reply): void {
    const [error = ''] = removal.errorsIn(failure);
    const mention = this.history.all
      .filter((other) => other.action === 'delete' && other.hasSucceeded)
      .map((other) => mentionOf(removal, other))
      .find((each) => each && error.includes(each.value));
    if (mention && symptomOf(error) === 'missing') this.adviseOrder(removal, mention);
  }

  /** For a change that has reported success and been undone. */
  learnFromLoss(delivery: Delivery): void {
    const rivals = rivalsIn(delivery, delivery.tries);
    const members = sharedParent(delivery, rivals, '', this.history);
    // With no error to go by, a value that siblings merely share is too little.
    if (members?.get(delivery.type)?.some(isReference)) this.addQueue(members, delivery, rivals);
  }

  /** The turn that a change needs because its kind has been seen to race. */
  claimsOf(delivery: Delivery): Claim[] {
    const members = this.queues.get(delivery.type);
    if (!members) return [];
    const key = `${leaderOf(members)} ${parentOf(members, delivery)}`;
    const parent = { key, name: '' };
    // No other apply has learnt this, so there is nothing to share with them.
    return [{ lock: RULE, rule: RULE, key, realm: [], capacity: 1, isLocal: true, parent }];
  }

  private adviseOrder({ type }: Delivery, { argument, other, attribute }: Mention): void {
    this.journal.advise({
      id: idOf(type, 'after', other.type),
      mustFollow: {
        dependents: { [type]: [argument] },
        prerequisites: { [other.type]: [attribute] },
      },
    });
  }

  private addQueue(guessed: Members, loser: Delivery, rivals: readonly Delivery[]): void {
    const known = this.queues.get(loser.type);
    const isOn = (members: Members, parent: string) => (other: Delivery) =>
      members.has(other.type) && parentOf(members, other) === parent;
    // If it met no rival on the parent that we had guessed, that guess was wrong.
    if (known && rivals.some(isOn(known, parentOf(known, loser)))) return;

    // Two kinds that have raced on one parent would also race with each other.
    const parent = parentOf(guessed, loser);
    const kin = [...this.queues.values()].find(
      (other) => guessed.get(loser.type)?.length && this.history.all.some(isOn(other, parent)),
    );
    const members = new Map([...(kin ?? []), ...guessed]);
    for (const type of members.keys()) this.queues.set(type, members);
    this.journal.advise({
      id: idOf(leaderOf(members), 'turns'),
      takesTurns: Object.fromEntries(members),
    });
  }
}

function parentOf(members: Members, { type, arguments: given }: Delivery): string {
  return JSON.stringify(members.get(type)?.map((attribute) => given.get(attribute)) ?? []);
}

const leaderOf = ([first]: Members) => first?.[0] ?? '';
const idOf = (...words: string[]) => words.join('-').replaceAll('_', '-');
