// Turns between applies. To take one, an apply writes that it holds the parents and then reads the
// others, so of two that try at once, at least one sees the other and steps back. Numbered tickets
// decide who tries next. A ticket waits only for holders and for lower numbers, so none can deadlock.
import { setImmediate as tick, setTimeout as sleep } from 'node:timers/promises';
import { formatDuration } from '../../terraform/durations';
import { InputError } from '../../terraform/input-error';
import { type Claim, hinders } from './claim';
import {
  competesFor,
  type Entry,
  inOrder,
  type Owner,
  type Place,
  placesIn,
  publicHold,
} from './entry';
import { describeOwner } from './owner';
import { Presence } from './presence';
import type { Store } from './store';

export interface NeighboursProps {
  readonly store: Store;
  /** For messages. */
  readonly storeName: string;
  readonly owner: Owner;
  /** How long one change may wait for other applies. */
  readonly lockTimeoutMs: number;
  readonly say: (message: string) => void;
}

/** A change that wants its parents. */
export interface Request {
  readonly claims: readonly Claim[];
  /** What the store calls it. Its address may become known while it waits. */
  readonly name: () => string;
  /** Called once for each apply that it has to wait for. */
  readonly onWait: (claim: Claim, apply: Owner) => void;
  readonly onTurn: () => void;
}

/** The turns between this apply and the others. */
export interface Turns {
  /** Whether other machines, and so other people, can read what it is told. */
  readonly isShared: boolean;
  /** Aborts when no further change may start, with the error as its reason. */
  readonly failed: AbortSignal;
  /** False while the others may have taken this apply for dead. It then comes true again, or fails. */
  readonly isCertain: boolean;
  /** Returns a function that ends the turn, or the wait for it. */
  request(request: Request): () => void;
  /** May still fail the apply, if its last turn turns out to have been lost. */
  leave(): Promise<void>;
}

interface OurPlace extends Place {
  readonly request: Request;
  readonly waitedFor: Set<string>;
  readonly arrival: number;
  hasTurn: boolean;
}

const UNNUMBERED = 0;
/** The store is asked less often as a wait grows, so that it lasts at most this share longer. */
const POLL = { share: 0.02, minMs: 25, maxMs: 2_000 };
const RECONNECT_MS = 1_000;

export class Neighbours implements Turns {
  private readonly failing = new AbortController();
  readonly failed: AbortSignal = this.failing.signal;
  private readonly presence: Presence;
  private readonly places = new Set<OurPlace>();
  private lastNumber = UNNUMBERED;
  /** The changes that have had a turn since the entry was last known to stand. */
  private relying = new Set<OurPlace>();
  private unreachableSince?: number;
  private change = new AbortController();
  private rounds?: Promise<void>;
  private isLeaving = false;

  constructor(private readonly props: NeighboursProps) {
    this.presence = new Presence(props.store, props.owner, {
      onEvicted: () => {
        if (this.relying.size > 0) this.failForLostTurn();
      },
      onEviction: (entry) => {
        this.warnOfTurnsTakenFrom(entry);
      },
    });
  }

  get isShared(): boolean {
    return this.props.store.leaseMs !== undefined;
  }

  get isCertain(): boolean {
    return this.presence.isCertain;
  }

  /** Does all that a turn will need of the store, so that a missing permission shows now. */
  async join(): Promise<void> {
    try {
      await this.presence.enter();
      await this.props.store.write('');
      await this.presence.readOthers();
    } catch (error) {
      await this.props.store.leave().catch(() => undefined);
      throw error;
    }
    this.rounds = this.keepTurns();
  }

  request(request: Request): () => void {
    const holds = request.claims.map(publicHold);
    const place: OurPlace = {
      owner: this.props.owner,
      ticket: { number: UNNUMBERED, state: 'waiting', since: Date.now(), change: '', holds },
      request,
      waitedFor: new Set(),
      arrival: performance.now(),
      hasTurn: false,
    };
    this.places.add(place);
    this.change.abort();
    return () => {
      this.places.delete(place);
      this.change.abort();
    };
  }

  async leave(): Promise<void> {
    if (this.isLeaving) return;
    this.isLeaving = true;
    this.places.clear();
    this.change.abort();
    await this.rounds;
    await this.publish().catch(() => {
      if (this.relying.size > 0 && !this.isCertain) this.failForLostTurn();
    });
    // An entry that stays behind dies by itself.
    await this.props.store.leave().catch(() => undefined);
  }

  private async keepTurns(): Promise<void> {
    while (!this.isLeaving) {
      const { signal } = (this.change = new AbortController());
      const start = performance.now();
      let pauseMs = RECONNECT_MS;
      try {
        await this.round();
        this.unreachableSince = undefined;
        pauseMs = this.pauseMs();
      } catch (error) {
        this.onStoreError(error, start);
      }
      await sleep(Math.min(pauseMs, 2 ** 31 - 1), undefined, { signal }).catch(() => undefined);
      // Requests that arrive together share a round.
      await tick();
    }
  }

  private pauseMs(): number {
    if (this.places.size === 0) return Infinity;
    const waitedMs = Math.min(...this.waiting().map(({ arrival }) => performance.now() - arrival));
    const pollMs = Math.min(Math.max(waitedMs * POLL.share, POLL.minMs), POLL.maxMs);
    return Math.max(
      0,
      Math.min(this.presence.renewalDueInMs, waitedMs < Infinity ? pollMs : Infinity),
    );
  }

  private async round(): Promise<void> {
    await this.publish();
    const waiting = this.waiting();
    if (waiting.length === 0) return;

    const others = await this.readOthers();
    for (const { ticket } of others) this.lastNumber = Math.max(this.lastNumber, ticket.number);
    for (const { ticket } of waiting) ticket.number ||= ++this.lastNumber;
    const candidates: OurPlace[] = [];
    for (const place of waiting.filter((each) => this.places.has(each))) {
      const obstacle = this.obstacleTo(place, others, (rival) => inOrder(rival, place) < 0);
      if (obstacle) {
        this.onWait(place, obstacle.claim, obstacle.apply);
      } else {
        place.ticket.state = 'holding';
        place.ticket.since = Date.now();
        candidates.push(place);
      }
    }
    try {
      await this.publish();
      if (candidates.length > 0) this.confirm(candidates, await this.readOthers());
    } finally {
      for (const { ticket, hasTurn } of candidates) if (!hasTurn) ticket.state = 'waiting';
    }
  }

  private confirm(candidates: readonly OurPlace[], others: readonly Place[]): void {
    // The process may have been suspended since it wrote.
    if (!this.isCertain || this.failed.aborted) return;
    for (const place of candidates.filter((each) => this.places.has(each))) {
      if (this.obstacleTo(place, others, ({ ticket }) => ticket.state === 'holding')) {
        place.ticket.state = 'waiting';
      } else {
        place.hasTurn = true;
        this.relying.add(place);
        place.request.onTurn();
      }
    }
  }

  /** A parent in which the tickets that count leave no room, and the first apply in the way. */
  private obstacleTo(
    place: OurPlace,
    others: readonly Place[],
    counts: (rival: Place) => boolean,
  ): { claim: Claim; apply: Owner } | undefined {
    const theirs = others.filter(counts);
    const ours = this.numbered().filter((each) => each !== place && counts(each));
    for (const claim of place.request.claims) {
      const wanted = publicHold(claim);
      const rivals = [
        ...theirs.filter((rival) => competesFor(rival, wanted)),
        // We know our own parents, even those that we keep from the store.
        ...ours.filter(({ request }) => request.claims.some((held) => hinders(held, claim))),
      ];
      const [first] = rivals;
      if (first && rivals.length >= claim.capacity) return { claim, apply: first.owner };
    }
    return undefined;
  }

  private onWait({ request, waitedFor, arrival }: OurPlace, claim: Claim, apply: Owner): void {
    if (!waitedFor.has(apply.id)) request.onWait(claim, apply);
    waitedFor.add(apply.id);
    const { lockTimeoutMs } = this.props;
    if (performance.now() - arrival < lockTimeoutMs) return;
    this.fail(
      `A change got no turn within ${formatDuration(lockTimeoutMs)}: it waits for another apply (${describeOwner(apply)}). Apply again when that has ended, or raise lockTimeout.`,
    );
  }

  private async publish(): Promise<void> {
    const tickets = this.numbered().map(({ ticket, request }) => ({
      ...ticket,
      change: request.name(),
    }));
    await this.presence.publish(tickets);
    this.relying = new Set([...this.places].filter(({ hasTurn }) => hasTurn));
  }

  private async readOthers(): Promise<Place[]> {
    return (await this.presence.readOthers()).flatMap(placesIn).sort(inOrder);
  }

  private numbered(): OurPlace[] {
    return [...this.places].filter(({ ticket }) => ticket.number !== UNNUMBERED);
  }

  private waiting(): OurPlace[] {
    return [...this.places].filter(({ hasTurn }) => !hasTurn);
  }

  /** A store on another machine gets the length of a lease to come back. */
  private onStoreError(error: unknown, since: number): void {
    const { store, storeName, say } = this.props;
    if (store.leaseMs === undefined || error instanceof InputError) {
      this.failing.abort(error);
    } else if (this.places.size > 0) {
      const problem = `Cannot use the lock store ${storeName}: ${(error as Error).message}`;
      if (this.unreachableSince === undefined)
        say(`${problem} Changes that need a turn wait for it.`);
      this.unreachableSince ??= since;
      if (performance.now() - this.unreachableSince < store.leaseMs) return;
      if (this.relying.size > 0) this.failForLostTurn();
      else this.fail(`${problem} Gave up after ${formatDuration(store.leaseMs)}.`);
    }
  }

  private failForLostTurn(): void {
    const changes = Array.from(this.relying, ({ request }) => request.name()).join(', ');
    this.fail(
      `This apply has lost its turns in the lock store ${this.props.storeName}, so another may have written to the parent of ${changes} at the same time. Plan again to check.`,
    );
  }

  /** No lock can stop an operation that a service has accepted. */
  private warnOfTurnsTakenFrom(entry: Entry): void {
    const wanted = this.waiting().flatMap(({ ticket }) => ticket.holds);
    for (const place of placesIn(entry)) {
      if (place.ticket.state === 'holding' && wanted.some((hold) => competesFor(place, hold)))
        this.props.say(
          `Another apply (${describeOwner(entry.owner)}) has gone silent, so its turn for ${place.ticket.change} has ended. That operation may still be running.`,
        );
    }
  }

  private fail(message: string): void {
    this.failing.abort(new InputError(message));
  }
}
