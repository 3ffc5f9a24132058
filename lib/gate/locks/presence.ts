import { type Entry, type Owner, parseEntry, type Ticket } from './entry';
import type { Store } from './store';

/** So several renewals in a row can fail before the lease ends. */
const RENEWALS_PER_LEASE = 9;

export interface PresenceListener {
  /** The others have taken this apply for dead. */
  readonly onEvicted: () => void;
  /** This apply has taken another for dead. */
  readonly onEviction: (entry: Entry) => void;
}

/** The first clock stands still while a machine sleeps, and the second can be set back. */
const now = () => ({ steady: performance.now(), wall: Date.now() });

/** Keeps this apply's entry in the store up to date and alive, and reads those of the others. */
export class Presence {
  private written?: string;
  private renewedAt = now();
  private isEvicted = false;

  constructor(
    private readonly store: Store,
    private readonly owner: Owner,
    private readonly listener: PresenceListener,
  ) {}

  /** How soon `publish` must be called again while there are tickets. */
  get renewalDueInMs(): number {
    return (this.store.leaseMs ?? Infinity) / RENEWALS_PER_LEASE - this.unrenewedMs;
  }

  /** Whether the entry must still be there. No store gives one up in the first half of its lease. */
  get isCertain(): boolean {
    return this.unrenewedMs < (this.store.leaseMs ?? Infinity) / 2;
  }

  async enter(): Promise<void> {
    const start = now();
    await this.store.enter();
    [this.written, this.renewedAt, this.isEvicted] = ['', start, false];
  }

  async publish(tickets: readonly Ticket[]): Promise<void> {
    const text = tickets.length > 0 ? JSON.stringify({ owner: this.owner, tickets }) : '';
    // An empty entry may die, so an apply without tickets leaves the store alone.
    if (text === '' && this.written === '') return;
    for (;;) {
      if (this.isEvicted) await this.enter();
      if ((await this.renewIfDue()) && (await this.writeIfChanged(text))) return;
      this.isEvicted = true;
      this.listener.onEvicted();
    }
  }

  /** A dead entry counts until it is evicted, since its apply could still renew it. */
  async readOthers(): Promise<Entry[]> {
    const entries = (await this.store.readOthers()).map(async ({ id, text, isAlive }) => {
      const isGone = !isAlive && (await this.store.evict(id));
      const entry = parseEntry(text);
      if (entry && isGone) this.listener.onEviction(entry);
      return entry && !isGone ? entry : [];
    });
    return (await Promise.all(entries)).flat();
  }

  private get unrenewedMs(): number {
    const { steady, wall } = now();
    return Math.max(steady - this.renewedAt.steady, wall - this.renewedAt.wall);
  }

  private async renewIfDue(): Promise<boolean> {
    if (this.renewalDueInMs > 0) return true;
    const start = now();
    if (!(await this.store.renew())) return false;
    this.renewedAt = start;
    return true;
  }

  private async writeIfChanged(text: string): Promise<boolean> {
    if (text === this.written) return true;
    // After a failure, the store may have either text.
    this.written = undefined;
    if (!(await this.store.write(text))) return false;
    this.written = text;
    return true;
  }
}
