// Holds a change until its prerequisites have ended. To release it too early is only what the plain
// engine does, so in doubt it is released.
import { isDenial } from '../../analysis/failures/symptoms';
import type { Catalogue } from '../../hazards/catalogue';
import type { Claim } from '../../hazards/hazard';
import { isGrant } from '../../providers/sending-again';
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
  readonly say: Journal['say'];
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

  /** The latest grant of this apply that the change comes after, if the error may be for lack of it. */
  readonly grantBefore = async (
    delivery: Delivery,
    error: string,
  ): Promise<Delivery | undefined> => {
    const grants = this.props.history.all
      .filter((each) => each.action !== 'delete' && isGrant(each.type) && each.hasSucceeded)
      .sort((a, b) => (b.lastTry?.end ?? 0) - (a.lastTry?.end ?? 0));
    if (grants.length > 0) await this.props.plan.load();
    return grants.find((grant) => {
      const reason = this.progress?.follows(delivery, grant) ?? false;
      const isRulesError =
        typeof reason === 'object' && reason.errors.foundIn(error).some(({ isVague }) => !isVague);
      return reason !== false && (isRulesError || isDenial(error));
    });
  };

  private tellOfGoingAhead({ label }: Delivery, awaited: Awaited | undefined): void {
    if (awaited)
      this.props.say(
        `${label} goes ahead, since the engine does not start ${awaited.instance.address}.`,
      );
  }

  private releaseTheReady(): void {
    for (const [delivery, waiter] of this.held)
      if (!this.progress?.awaitedBy(delivery)) this.props.traffic.release(waiter);
  }
}
