import { type Entry, type Owner, parseEntry, type Ticket } from './entry';
import type { Store } from './store';

/** So several renewals in a row can fail before the lease ends. */
const RENEWALS_PER_LEASE = 9;

/** Keeps this apply's entry in the store up to date and alive, and reads those of the others. */
export class Presence {
  private written?: string;
  private renewedAt = 0;
  private isEvicted = false;

  /** @param onEvicted is told when the others have taken this apply for dead. */
  constructor(
    private readonly store: Store,
    private readonly owner: Owner,
    private readonly onEvicted: () => void,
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
    const start = performance.now();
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
      this.onEvicted();
    }
  }

  /** A dead entry counts until it is evicted, since its apply could still renew it. */
  async readOthers(): Promise<Entry[]> {
    const entries = (await this.store.readOthers()).map(async ({ id, text, isAlive }) =>
      isAlive || !(await this.store.evict(id)) ? (parseEntry(text) ?? []) : [],
    );
    return (await Promise.all(entries)).flat();
  }

  private get unrenewedMs(): number {
    return performance.now() - this.renewedAt;
  }

  private async renewIfDue(): Promise<boolean> {
    if (this.renewalDueInMs > 0) return true;
    const start = performance.now();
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
