// Some changes wait for things that may never happen. This notices when nothing else is going on,
// and then lets one of them go, so that an apply cannot hang.

/** A change that has stepped aside. */
export interface Waiter {
  /** Of those that wait when nothing else goes on, the lowest goes first. */
  readonly rank: () => number;
  /** Nothing else starts until it calls `reopen`. */
  readonly goesAlone?: boolean;
  /** Whether it may follow straight after another that went alone. */
  readonly mayGoNext?: () => boolean;
}

export interface TrafficProps {
  readonly engineSlots: number;
  /** Whether the plan has changes that the engine can send without those that wait. Unknown without a plan. */
  readonly isMoreToCome: () => boolean | undefined;
  /** Is called if those do not come, although the engine is idle. */
  readonly onOverdue: () => void;
  /** Whether the engine computes, or runs a provisioner. */
  readonly isEngineAtWork: () => boolean;
  readonly halted: AbortSignal;
}

const POLL_MS = 100;
/** How long the engine must have been idle before we believe that it will send nothing more. */
const QUIET_MS = { withoutPlan: 1_000, despitePlan: 5_000 };
/** A provisioner may itself be waiting for a change that we hold. */
const LONGEST_PATIENCE_MS = 30 * 60_000;

export class Traffic {
  /** The calls that run, wait for a turn or pause before a retry. */
  private active = 0;
  private readonly waiters = new Map<Waiter, (isLull: boolean) => void>();
  /** Set while one change runs alone: the calls that have come meanwhile. */
  private heldBack?: (() => void)[];
  private timer?: NodeJS.Timeout;

  constructor(private readonly props: TrafficProps) {
    props.halted.addEventListener('abort', () => {
      for (const waiter of this.waiters.keys()) this.release(waiter);
    });
  }

  /** Brackets a call from the engine. */
  async attend(work: () => Promise<void>): Promise<void> {
    await this.enter();
    try {
      await work();
    } finally {
      this.leave();
    }
  }

  /** From within `attend`: waits for `release`, or else for a lull, and then resolves to true. */
  async stepAside(waiter: Waiter): Promise<boolean> {
    if (this.props.halted.aborted) return false;
    const woken = new Promise<boolean>((wake) => this.waiters.set(waiter, wake));
    this.leave();
    if (await woken) return true;
    await this.enter();
    return false;
  }

  release(waiter: Waiter): void {
    this.waiters.get(waiter)?.(false);
    this.waiters.delete(waiter);
  }

  /** Ends the time in which one change ran alone. */
  reopen(): void {
    const next = [...this.waiters.keys()].find((waiter) => waiter.mayGoNext?.());
    if (next) {
      this.letGo(next);
      return;
    }
    const { heldBack = [] } = this;
    this.heldBack = undefined;
    for (const resume of heldBack) resume();
  }

  private async enter(): Promise<void> {
    this.active++;
    clearInterval(this.timer);
    const { heldBack } = this;
    if (heldBack) await new Promise<void>((resume) => heldBack.push(resume));
  }

  private leave(): void {
    if (--this.active > 0 || this.waiters.size === 0) return;
    const since = performance.now();
    let idleSince = since;
    let patience: number | undefined;
    clearInterval(this.timer);
    this.timer = setInterval(() => {
      const now = performance.now();
      patience ??= this.patience();
      if (patience > 0 && this.props.isEngineAtWork()) idleSince = now;
      if (now - idleSince < patience && now - since < LONGEST_PATIENCE_MS) return;
      clearInterval(this.timer);
      const { size } = this.waiters;
      if (patience === QUIET_MS.despitePlan) this.props.onOverdue();
      // Those that this has released go first.
      if (this.waiters.size === size) this.letFirstGo();
    }, POLL_MS);
  }

  private patience(): number {
    if (this.waiters.size >= this.props.engineSlots) return 0;
    const isMoreToCome = this.props.isMoreToCome();
    if (isMoreToCome === undefined) return QUIET_MS.withoutPlan;
    return isMoreToCome ? QUIET_MS.despitePlan : 0;
  }

  private letFirstGo(): void {
    const waiters = [...this.waiters.keys()];
    const ranks = waiters.map((waiter) => waiter.rank());
    const first = waiters[ranks.indexOf(Math.min(...ranks))];
    if (first) this.letGo(first);
  }

  private letGo(waiter: Waiter): void {
    this.active++;
    if (waiter.goesAlone) this.heldBack ??= [];
    this.waiters.get(waiter)?.(true);
    this.waiters.delete(waiter);
  }
}
