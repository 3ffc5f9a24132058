// Where changes read, change and write one parent, some report success and are then overwritten.
// An apply that the gate has saved from failing must not succeed without those writes.
import { setTimeout as sleep } from 'node:timers/promises';
import { symptomOf } from '../../analysis/failures/symptoms';
import { existsOnlyInState } from '../../providers/sending-again';
import { spellingOf } from '../../terraform/values';
import type { Journal } from '../journal';
import type { PlanSource } from '../plan/plan-source';
import { stateIn } from '../plugin/change-messages';
import type { Attributes } from '../plugin/messages';
import { agree, type Difference, differencesIn } from './comparison';
import type { Courier } from './courier';
import type { Delivery, Try } from './delivery';
import type { History } from './history';
import { ignoresChanges } from './ignored-changes';
import { Leaves } from './leaves';
import type { Lessons } from './lessons';
import { hasSuspect } from './suspects';

export interface ReadBackProps {
  readonly courier: Courier;
  readonly history: History;
  readonly lessons: Lessons;
  readonly plan: Pick<PlanSource, 'load' | 'known'>;
  readonly journal: Pick<Journal, 'say'>;
  readonly halted: AbortSignal;
  /** Makes the apply end with an error. */
  readonly onLoss: () => void;
}

interface Reading {
  readonly object: Attributes | undefined;
  readonly isLost: boolean;
  /** Set if the object of a create or an update is there. */
  readonly differences?: readonly Difference[];
}

/** A service may take a moment to show a write. These pauses come before a loss fails the apply. */
const PAUSES_MS = [1_000, 2_000, 4_000];
/** A restored write may race again, if the parent was guessed wrong. */
const MOST_RESTORATIONS = 3;

export class ReadBack {
  private readonly checked = new Set<Try>();
  private readonly restorations = new Map<Delivery, number>();
  /** They look undone even when sent alone, as where a provider reads a value back in another spelling. */
  private readonly misread = new Set<Delivery>();
  private readonly differences = new Map<Delivery, readonly Difference[]>();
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
        const readings = await Promise.all(due.map((each) => this.look(each)));
        for (const [at, delivery] of due.entries()) {
          const reading = readings[at];
          if (!reading?.isLost || !(await this.restore(delivery, reading)))
            await this.failIfLost(delivery, reading);
        }
      }
    }));
  }

  /**
   * For the end of an apply in which some change has passed only when it was sent again. It reads
   * every change that overlapped with another, of any type. Nothing is restored: no race was seen
   * there, so the difference may be the intended work of a later change.
   */
  async checkAll(): Promise<void> {
    const succeeded = this.props.history.all.filter(({ hasSucceeded }) => hasSucceeded);
    if (!succeeded.some(({ tries }) => tries.length > 1)) return;
    const overlapped = succeeded.filter(
      (each) => each.lastTry?.beside.size && !existsOnlyInState(each.type),
    );
    if (overlapped.length > 0)
      this.props.journal.say(
        'A change has passed only when it was sent again, so all that ran side by side are read back.',
      );
    const readings = await Promise.all(overlapped.map((each) => this.look(each)));
    await Promise.all(overlapped.map((each, at) => this.failIfLost(each, readings[at])));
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

  /** Gives nothing if the object cannot be read. */
  private async look(delivery: Delivery): Promise<Reading | undefined> {
    const { courier, history, plan, halted } = this.props;
    const outcome = delivery.action === 'delete' ? undefined : delivery.lastTry?.reply;
    const found = await courier.read(delivery, outcome);
    // Many providers fail to read a deleted object once its parent has gone too.
    if (!found) return outcome || halted.aborted ? undefined : { object: undefined, isLost: false };
    const object = stateIn(found);
    if (!object) return { object, isLost: outcome !== undefined };
    const isMisread = this.misread.has(delivery);
    if (!outcome) {
      const isBack = agree(delivery, object, delivery.object) && !history.isTakenOver(delivery);
      return { object, isLost: isBack && !isMisread };
    }
    const instances = (await plan.load())?.candidatesFor(delivery.change) ?? [];
    const isIgnored = (path: string) =>
      instances.length > 0 && instances.every((each) => ignoresChanges(each, path));
    const differences = differencesIn(object, delivery).filter(({ path }) => !isIgnored(path));
    this.differences.set(delivery, differences);
    return { object, differences, isLost: differences.length > 0 && !isMisread };
  }

  /** Whether the object is as it should be, or differs in a way that no change beside it could have caused. */
  private isCleared(delivery: Delivery, reading: Reading | undefined): boolean {
    if (!reading?.isLost) return reading !== undefined;
    const evidence = {
      differencesOf: (other: Delivery) => this.differences.get(other) ?? [],
      hadDrifted: (path: string) => this.driftedIn(delivery, path),
    };
    return reading.differences?.every((each) => !hasSuspect(delivery, each, evidence)) ?? false;
  }

  private driftedIn({ change }: Delivery, path: string): boolean {
    const stored = this.props.plan.known?.beforeRefresh(change);
    return !!stored && !new Leaves(stored).agreesWith(new Leaves(change.states[0]), path);
  }

  private async failIfLost(delivery: Delivery, first: Reading | undefined): Promise<void> {
    const { lessons, journal, halted, onLoss } = this.props;
    let reading = first;
    for (const pause of PAUSES_MS) {
      if (this.isCleared(delivery, reading) || halted.aborted) break;
      await sleep(pause);
      reading = await this.look(delivery);
    }
    const names = new Set(reading?.differences?.map(({ path }) => path.replace(/\..*/, '')));
    const differs = `reads back with another ${[...names].join(', ')}`;
    if (this.isCleared(delivery, reading)) {
      if (reading?.isLost)
        journal.say(
          `${delivery.label} ${differs}. No change beside it could have caused that, so it is no lost write. The next plan may show it.`,
        );
      return;
    }
    const what = reading
      ? `reported success, but ${names.size > 0 ? `${differs}, and ` : ''}seems to have been undone by a change that ran beside it`
      : 'ran beside other changes, and could not be read back';
    const remedy =
      delivery.action === 'delete'
        ? 'The state no longer has the object, so look for it, and remove it by hand unless another resource now manages it.'
        : 'Plan again to see what is missing.';
    journal.say(
      `${delivery.label} ${what}. So this apply FAILS, whatever the engine says. ${remedy}`,
    );
    if (reading) lessons.learnFromLoss(delivery);
    onLoss();
  }

  private async restore(delivery: Delivery, before: Reading): Promise<boolean> {
    const { history, journal } = this.props;
    const count = (this.restorations.get(delivery) ?? 0) + 1;
    const isSafe =
      delivery.action === 'create'
        ? history.hasOwnId(delivery)
        : delivery.action === 'delete' && !history.isTakenOver(delivery);
    if (!isSafe || count > MOST_RESTORATIONS) return false;
    this.restorations.set(delivery, count);

    const isRestored = await this.sendAgain(delivery, before);
    if (isRestored)
      journal.say(
        `${delivery.label} had been undone by a change that ran beside it. It was sent again.`,
      );
    return isRestored;
  }

  private async sendAgain(delivery: Delivery, before: Reading): Promise<boolean> {
    const [recorded, id] = [delivery.lastTry, idOf(delivery.object)];
    const { reply, endTurn } = await this.props.courier.send(delivery);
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
    if (!after?.isLost) return after !== undefined;
    if (!after.object || !agree(delivery, after.object, before.object)) return false;
    // It reads the same after a write of its own, so the first had not been undone.
    this.misread.add(delivery);
    return true;
  }
}

const idOf = (object: Attributes | undefined) => spellingOf(object?.get('id'));
