import { setTimeout as sleep } from 'node:timers/promises';
import { groupBy } from '../../terraform/collections';
import { type Claim, hinders } from '../locks/claim';
import type { Turns } from '../locks/neighbours';
import { describeOwner } from '../locks/owner';

/** A call that wants to run. */
export interface Applicant {
  /** For people. The lock store gets it or the address, so neither may hold a value. */
  readonly label: string;
  readonly address?: string;
  /** It runs on the first lane on which it can have all its claims. */
  readonly claimsByLane: readonly (readonly Claim[])[];
  /** How many changes must run one after another once it has ended, beside those in its queues. */
  readonly backlog?: number;
  readonly onWait?: (obstacle: Obstacle) => void;
}

export interface Obstacle {
  readonly claim: Claim;
  readonly holder: { readonly label: string };
  /** Such an obstacle is reported only once for each apply. */
  readonly isAnotherApply?: boolean;
}

export interface Turn {
  readonly label: string;
  readonly lane: number;
  readonly holds: readonly Claim[];
  /** Resolves once no other apply can have taken the turn, or else when this one is halted. */
  readonly assure: () => Promise<void>;
  readonly end: () => void;
}

const POLL_MS = 100;

/**
 * Lets calls run as far as slots and parents are free: first those that hold up the most others, and
 * else in the order of their arrival. A call first gets all its parents at once within this apply, and
 * then all at once among the applies. It gives up its slot while it waits for another apply, so that
 * unrelated calls run on.
 */
export class Scheduler {
  /** How to answer each call that has not started. */
  private readonly unanswered = new Map<Applicant, (turn: Turn | undefined) => void>();
  /** The calls that wait within this apply. */
  private readonly waiting = new Set<Applicant>();
  /** The turns within this apply, whether or not the other applies have given way yet. */
  private readonly turns = new Map<Turn, Applicant>();
  private readonly withSlot = new Set<Turn>();
  /** The turns that lack only the slot that they gave up. They go first, since they hold up others. */
  private readonly returning = new Map<Turn, Applicant>();

  /** @param halted turns away what waits, and all that comes later. */
  constructor(
    private readonly slots: number,
    private readonly neighbours: Turns,
    private readonly halted: AbortSignal,
    private readonly onFailure: (error: unknown) => void,
  ) {
    neighbours.failed.addEventListener('abort', () => {
      onFailure(neighbours.failed.reason);
    });
    halted.addEventListener('abort', () => {
      this.waiting.clear();
      this.returning.clear();
      for (const [turn, applicant] of this.turns) if (this.unanswered.has(applicant)) turn.end();
      for (const applicant of this.unanswered.keys()) this.answer(applicant, undefined);
    });
  }

  /** Resolves to nothing if the apply is halted first. */
  turnFor(applicant: Applicant): Promise<Turn | undefined> {
    if (this.halted.aborted) return Promise.resolve(undefined);
    return new Promise((answer) => {
      this.unanswered.set(applicant, answer);
      this.waiting.add(applicant);
      // Those ahead of it were looked at when something last changed.
      this.dispatch([applicant]);
    });
  }

  private dispatch(applicants: Iterable<Applicant> = byUrgency([...this.waiting])): void {
    try {
      for (const [turn, applicant] of this.returning) {
        if (this.withSlot.size >= this.slots) return;
        this.returning.delete(turn);
        this.withSlot.add(turn);
        this.answer(applicant, turn);
      }
      for (const applicant of applicants) {
        if (this.withSlot.size >= this.slots) return;
        this.consider(applicant);
      }
    } catch (error) {
      // It must not cost the result of the call whose end led here.
      this.onFailure(error);
    }
  }

  private consider(applicant: Applicant): void {
    const obstacles = applicant.claimsByLane.map((claims) => this.obstacleTo(claims));
    const lane = obstacles.indexOf(undefined);
    if (lane >= 0) this.begin(applicant, lane);
    else if (obstacles[0]) applicant.onWait?.(obstacles[0]);
  }

  private begin(applicant: Applicant, lane: number): void {
    const holds = applicant.claimsByLane[lane] ?? [];
    const end = () => {
      this.turns.delete(turn);
      this.withSlot.delete(turn);
      release?.();
      this.dispatch();
    };
    const shared = holds.filter(({ isLocal }) => !isLocal);
    const assure = async () => {
      while (shared.length > 0 && !this.neighbours.isCertain && !this.halted.aborted)
        await sleep(POLL_MS);
    };
    const turn: Turn = { label: applicant.label, lane, holds, assure, end };
    this.waiting.delete(applicant);
    this.turns.set(turn, applicant);
    this.withSlot.add(turn);

    const release = shared.length > 0 ? this.askNeighbours(applicant, turn, shared) : undefined;
    if (!release) this.answer(applicant, turn);
  }

  private askNeighbours(applicant: Applicant, turn: Turn, claims: readonly Claim[]): () => void {
    return this.neighbours.request({
      claims,
      name: () => applicant.address ?? applicant.label,
      onWait: (claim, apply) => {
        const label = `another apply (${describeOwner(apply)})`;
        applicant.onWait?.({ claim, holder: { label }, isAnotherApply: true });
        if (this.withSlot.delete(turn)) this.dispatch();
      },
      onTurn: () => {
        if (this.withSlot.has(turn)) this.answer(applicant, turn);
        else this.returning.set(turn, applicant);
        this.dispatch([]);
      },
    });
  }

  private answer(applicant: Applicant, turn: Turn | undefined): void {
    this.unanswered.get(applicant)?.(turn);
    this.unanswered.delete(applicant);
  }

  private obstacleTo(claims: readonly Claim[]): Obstacle | undefined {
    for (const claim of claims) {
      const rivals = [...this.turns.keys()].filter(({ holds }) =>
        holds.some((held) => hinders(held, claim)),
      );
      const [holder] = rivals;
      if (holder && rivals.length >= claim.capacity) return { claim, holder };
    }
    return undefined;
  }
}

/** Work that holds up nothing can fill any gap later, but a queue never makes up for a pause. */
function byUrgency(applicants: readonly Applicant[]): Applicant[] {
  const queuesOf = ({ claimsByLane: [claims = []] }: Applicant) =>
    claims.filter(({ side }) => side === undefined);
  const nameOf = ({ lock, key }: Claim) => `${lock} ${key}`;
  const queues = groupBy(applicants.flatMap(queuesOf), nameOf);
  const roundsOf = (claim: Claim) => (queues.get(nameOf(claim))?.length ?? 0) / claim.capacity;
  return applicants
    .map((applicant) => ({
      applicant,
      urgency: Math.max(1, ...queuesOf(applicant).map(roundsOf)) + (applicant.backlog ?? 0),
    }))
    .sort((a, b) => b.urgency - a.urgency)
    .map(({ applicant }) => applicant);
}
