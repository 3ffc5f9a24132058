// Where changes read, change and write one parent, some report success and are then overwritten.
// An apply that the gate has saved from failing must not succeed without those writes.
import { setTimeout as sleep } from 'node:timers/promises';
import { symptomOf } from '../../analysis/failures/symptoms';
import { existsOnlyInState } from '../../providers/sending-again';
import { spellingOf } from '../../terraform/values';
import type { Journal } from '../journal';
import type { Courier } from './courier';
import type { Delivery, Try } from './delivery';
import type { History } from './history';
import { type Doubt, doubtAbout, type InspectionProps } from './inspection';
import type { Lessons } from './lessons';

export interface ReadBackProps extends InspectionProps {
  readonly courier: Courier;
  readonly history: History;
  readonly lessons: Lessons;
  readonly journal: Pick<Journal, 'say'>;
  readonly halted: AbortSignal;
  /** Makes the apply end with an error. */
  readonly onLoss: () => void;
}

/** A service may take a moment to show a write. These pauses come before a loss fails the apply. */
const PAUSES_MS = [1_000, 2_000, 4_000];
/** A restored write may race again, if the parent was guessed wrong. */
const MOST_RESTORATIONS = 3;

export class ReadBack {
  private readonly checked = new Set<Try>();
  private readonly restorations = new Map<Delivery, number>();
  /** The deletes that were sent again, and found nothing to delete. */
  private readonly gone = new Set<Delivery>();
  private pass = Promise.resolve();

  constructor(private readonly props: ReadBackProps) {}

  watches({ type }: Delivery): boolean {
    return this.props.lessons.racingTypes.has(type);
  }

  /**
   * Call it before a change's answer goes to the engine. If its type has raced, the last of several
   * that overlapped so keeps the engine waiting until what they have lost is restored.
   */
  restoreLossesOf(ended: Delivery): Promise<void> {
    if (!this.watches(ended)) return Promise.resolve();
    return (this.pass = this.pass.then(async () => {
      for (let due = this.due(); due.length > 0; due = this.due()) {
        const doubts = await Promise.all(due.map((each) => doubtAbout(each, this.props)));
        for (const [at, delivery] of due.entries()) {
          const doubt = doubts[at];
          if (doubt && !(this.mayRestore(delivery, doubt) && (await this.restore(delivery))))
            await this.failIfLost(delivery);
        }
      }
    }));
  }

  /**
   * For the end of an apply that has passed only because a call was sent again. It reads every change
   * that overlapped with another, of any type. Nothing is restored: the engine has ended, and the
   * difference may be the intended work of a later change.
   */
  async checkAll(): Promise<void> {
    const overlapped = this.props.history.all.filter(
      (each) => each.hasSucceeded && hasOverlapped(each) && !this.gone.has(each),
    );
    if (overlapped.length === 0) return;
    this.props.journal.say(
      'A call has passed only when it was sent again, so all changes that ran side by side are read back.',
    );
    await Promise.all(overlapped.map((each) => this.failIfLost(each)));
  }

  private due(): Delivery[] {
    const { lessons, history } = this.props;
    const all = [...lessons.racingTypes].flatMap((type) => history.ofType(type));
    return all.filter((delivery) => {
      const { lastTry } = delivery;
      if (!lastTry || this.checked.has(lastTry) || !delivery.hasSucceeded) return false;
      const rivals = [...lastTry.beside].filter((other) => this.watches(other));
      if (rivals.length === 0 || rivals.some(({ isRunning }) => isRunning)) return false;
      this.checked.add(lastTry);
      return true;
    });
  }

  private async failIfLost(delivery: Delivery): Promise<void> {
    const { lessons, journal, halted, onLoss } = this.props;
    let doubt = await doubtAbout(delivery, this.props);
    for (const pause of PAUSES_MS) {
      if (!doubt || halted.aborted) break;
      await sleep(pause);
      doubt = await doubtAbout(delivery, this.props);
    }
    if (!doubt) return;
    journal.say(
      `${delivery.label} reported success, but ${doubt.text}. A change that ran beside it may have undone it, so this apply FAILS, whatever the engine says. ${remedyFor(delivery, doubt)}`,
    );
    if (doubt.kind !== 'unreadable') lessons.learnFromLoss(delivery);
    onLoss();
  }

  private mayRestore(delivery: Delivery, { kind }: Doubt): boolean {
    const { history } = this.props;
    if (kind === 'unreadable' || this.restorations.get(delivery) === MOST_RESTORATIONS)
      return false;
    if (delivery.action !== 'delete')
      return delivery.action === 'create' && history.hasOwnId(delivery);
    // An object that has changed may be what another resource has written since.
    const isOurs =
      kind === 'unchanged' || history.since(delivery).every(({ action }) => action === 'delete');
    return isOurs && !history.isTakenOver(delivery);
  }

  /** Sends the change again, and tells whether it is now shown to hold. */
  private async restore(delivery: Delivery): Promise<boolean> {
    const { courier, journal } = this.props;
    this.restorations.set(delivery, (this.restorations.get(delivery) ?? 0) + 1);
    const [recorded, id] = [delivery.lastTry, idOf(delivery)];
    const { reply, endTurn } = await courier.send(delivery);
    endTurn();
    const errors = delivery.errorsIn(reply);
    if (errors.length > 0 || idOf(delivery) !== id) {
      // The engine has the earlier result, so that is the one to look for.
      if (delivery.lastTry !== recorded) delivery.tries.pop();
      const isMissing = errors.every((error) => symptomOf(error) === 'missing');
      if (delivery.action === 'delete' && isMissing) this.gone.add(delivery);
      return this.gone.has(delivery);
    }

    const doubt = await doubtAbout(delivery, this.props);
    if (doubt && (['gone', 'unreadable'].includes(doubt.kind) || hasOverlapped(delivery)))
      return false;
    journal.say(
      doubt
        ? `${delivery.label} was sent again, alone, since ${doubt.text}. That is still so, and therefore no race is the cause.`
        : `${delivery.label} had been undone by a change that ran beside it. It was sent again.`,
    );
    return true;
  }
}

function hasOverlapped({ type, lastTry }: Delivery): boolean {
  const beside = [...(lastTry?.beside ?? [])];
  return !existsOnlyInState(type) && beside.some((other) => !existsOnlyInState(other.type));
}

function remedyFor({ action }: Delivery, { kind }: Doubt): string {
  if (action === 'delete')
    return 'The state no longer has the object. Look for it, and remove it by hand if it is left over.';
  return kind === 'different'
    ? 'Apply again to write it. If every plan shows this difference, correct the value or add it to ignore_changes.'
    : 'Plan again to see what is missing.';
}

const idOf = ({ object }: Delivery) => spellingOf(object?.get('id'));
