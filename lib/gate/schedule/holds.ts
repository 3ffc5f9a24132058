// Holds a change until its prerequisites have ended. To release it too early is only what the plain
// engine does, so in doubt it is released.
import type { Catalogue } from '../../hazards/catalogue';
import type { Claim, Hazard } from '../../hazards/hazard';
import type { Journal } from '../journal';
import type { PlanSource } from '../plan/plan-source';
import type { Delivery } from './delivery';
import type { History } from './history';
import { type Awaited, Progress } from './progress';
import type { Traffic, Waiter } from './traffic';

export interface HoldProps {
  readonly plan: Pick<PlanSource, 'load' | 'known'>;
  readonly catalogue: Catalogue;
  readonly history: History;
  readonly traffic: Traffic;
  readonly journal: Pick<Journal, 'say'>;
}

/** After every second try, which may be that of a prerequisite. */
const RANK = 2;

export class Holds {
  private readonly held = new Map<Delivery, Waiter>();
  private followed?: Progress;
  private tracked = 0;

  constructor(private readonly props: HoldProps) {}

  /** Absent until the plan is known, which may be only halfway through the apply. */
  private get progress(): Progress | undefined {
    const { plan, catalogue, history } = this.props;
    if (!plan.known) return undefined;
    this.followed ??= new Progress(plan.known, catalogue, () => {
      this.releaseTheReady();
    });
    for (const delivery of history.all.slice(this.tracked)) this.followed.track(delivery);
    this.tracked = history.all.length;
    return this.followed;
  }

  async wait(delivery: Delivery): Promise<void> {
    const { traffic } = this.props;
    const awaited = this.progress?.awaitedBy(delivery);
    if (!awaited) return;
    const { hazard, instance } = awaited;
    delivery.entry.onHold(instance.address, hazard.rule.id);

    const waiter = {
      rank: () => RANK + Number(this.progress?.awaitedBy(delivery)?.hasCome ?? false),
    };
    this.held.set(delivery, waiter);
    if (await traffic.stepAside(waiter))
      this.tellOfGoingAhead(delivery, this.progress?.awaitedBy(delivery));
    this.held.delete(delivery);
  }

  giveUpOnOverdue(): void {
    const before = [...this.held.keys()].map(
      (each) => [each, this.progress?.awaitedBy(each)] as const,
    );
    this.progress?.giveUpOnOverdue();
    for (const [delivery, awaited] of before)
      if (!this.progress?.awaitedBy(delivery)) this.tellOfGoingAhead(delivery, awaited);
    this.releaseTheReady();
  }

  claimsOf(delivery: Delivery): Claim[] {
    return this.progress?.claimsOf(delivery) ?? [];
  }

  backlogOf(delivery: Delivery): number {
    return this.progress?.backlogOf(delivery) ?? 0;
  }

  isMoreToCome(): boolean | undefined {
    return this.progress?.isMoreToCome();
  }

  /** Whether one change comes after another: by a rule, which is then returned, or by the user's order. */
  follows(later: Delivery, earlier: Delivery): Hazard | boolean {
    return this.progress?.follows(later, earlier) ?? false;
  }

  private tellOfGoingAhead({ label }: Delivery, awaited: Awaited | undefined): void {
    if (awaited)
      this.props.journal.say(
        `${label} goes ahead, since the engine does not start ${awaited.instance.address}.`,
      );
  }

  private releaseTheReady(): void {
    for (const [delivery, waiter] of this.held)
      if (!this.progress?.awaitedBy(delivery)) this.props.traffic.release(waiter);
  }
}
