// Where siblings read, change and write one parent, some report success and are then overwritten.
// Once a race is shown, this looks for what was lost, so that the apply cannot succeed without it.
import { setTimeout as sleep } from 'node:timers/promises';
import { symptomOf } from '../../analysis/failures/symptoms';
import { spellingOf } from '../../terraform/values';
import type { Journal } from '../journal';
import { stateIn } from '../plugin/change-messages';
import type { Attributes } from '../plugin/messages';
import type { Courier } from './courier';
import type { Delivery, Try } from './delivery';
import type { History } from './history';

export interface ReadBackProps {
  readonly courier: Courier;
  readonly history: History;
  readonly say: Journal['say'];
  /** Makes the apply end with an error. */
  readonly onLoss: () => void;
}

/** A service may take a moment to show a write. These pauses come before a loss fails the apply. */
const PAUSES_MS = [1_000, 2_000, 4_000];
/** A restored write may race again, if the parent was guessed wrong. */
const MOST_RESTORATIONS = 3;

export class ReadBack {
  private readonly types = new Set<string>();
  private readonly checked = new Set<Try>();
  private readonly restorations = new Map<Delivery, number>();
  private pass = Promise.resolve();

  constructor(private readonly props: ReadBackProps) {}

  watch(types: Iterable<string>): void {
    for (const type of types) this.types.add(type);
  }

  watches({ type }: Delivery): boolean {
    return this.types.has(type);
  }

  /** Checks each write that overlapped with another, as soon as all of those have ended. */
  run(): Promise<void> {
    return (this.pass = this.pass.then(async () => {
      for (let due = this.due(); due.length > 0; due = this.due()) {
        const readings = await Promise.all(due.map((each) => this.look(each)));
        for (const [at, delivery] of due.entries()) await this.settle(delivery, readings[at]);
      }
    }));
  }

  private due(): Delivery[] {
    const all = [...this.types].flatMap((type) => this.props.history.ofType(type));
    return all.filter((delivery) => {
      const { lastTry } = delivery;
      if (!lastTry || this.checked.has(lastTry) || !delivery.hasSucceeded) return false;
      const rivals = [...lastTry.beside].filter((other) => this.watches(other));
      if (rivals.length === 0 || rivals.some(({ isRunning }) => isRunning)) return false;
      this.checked.add(lastTry);
      return true;
    });
  }

  private async look(delivery: Delivery): Promise<Reading | undefined> {
    const outcome = delivery.action === 'delete' ? undefined : delivery.lastTry?.reply;
    const found = await this.props.courier.read(delivery, outcome);
    if (!found) return undefined;
    const object = stateIn(found);
    const isLost = outcome
      ? !delivery.agree(object, stateIn(outcome))
      : delivery.agree(object, delivery.object) && !this.props.history.isTakenOver(delivery);
    return { object, isLost };
  }

  private async settle(delivery: Delivery, reading: Reading | undefined): Promise<void> {
    const { say, onLoss } = this.props;
    if (reading?.isLost === false) return;
    if (reading && (await this.restore(delivery, reading))) {
      say(`${delivery.label} had been undone by a change that ran beside it. It was sent again.`);
      return;
    }
    let last = reading;
    for (const pause of PAUSES_MS) {
      await sleep(pause);
      last = await this.look(delivery);
      if (last?.isLost === false) return;
    }
    const what = last
      ? 'was undone by a change that ran beside it'
      : 'ran in a race, and could not be read back';
    say(`${delivery.label} ${what}, so this apply FAILS whatever the engine says. Apply again.`);
    onLoss();
  }

  private async restore(delivery: Delivery, before: Reading): Promise<boolean> {
    const { courier, history } = this.props;
    const count = (this.restorations.get(delivery) ?? 0) + 1;
    const isSafe =
      delivery.action === 'create'
        ? history.hasOwnId(delivery)
        : delivery.action === 'delete' && !history.isTakenOver(delivery);
    if (!isSafe || count > MOST_RESTORATIONS) return false;
    this.restorations.set(delivery, count);

    const [recorded, id] = [delivery.lastTry, idOf(delivery.object)];
    const { reply, endTurn } = await courier.send(delivery);
    endTurn();
    const errors = delivery.errorsIn(reply);
    if (errors.length > 0 || idOf(delivery.object) !== id) {
      // The engine has the earlier result, so that is the one to look for.
      if (recorded && delivery.lastTry !== recorded) delivery.tries.pop();
      return (
        delivery.action === 'delete' && errors.every((error) => symptomOf(error) === 'missing')
      );
    }
    const after = await this.look(delivery);
    // An object that reads the same after a write of its own merely spells its values differently.
    return (
      after !== undefined &&
      (!after.isLost || (!!after.object && delivery.agree(after.object, before.object)))
    );
  }
}

interface Reading {
  readonly object: Attributes | undefined;
  readonly isLost: boolean;
}

const idOf = (object: Attributes | undefined) => spellingOf(object?.get('id'));
