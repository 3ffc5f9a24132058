import { type Claim, hinders } from '../locks/claim';
import type { Neighbour, Neighbours } from '../locks/neighbours';

/** A call that wants to run. */
export interface Applicant {
  /** For people. */
  readonly label: string;
  /** It runs on the first lane on which it can have all its claims. */
  readonly claimsByLane: readonly (readonly Claim[])[];
  readonly onWait?: (obstacle: Obstacle) => void;
}

export interface Obstacle {
  readonly claim: Claim;
  readonly holder: Turn | Neighbour;
}

export interface Turn {
  readonly label: string;
  readonly lane: number;
  readonly holds: readonly Claim[];
  readonly end: () => void;
}

const POLL_MS = 100;

/**
 * Lets calls run in the order of their arrival, as far as slots and parents are free. A call takes
 * all that it needs at once and holds nothing while it waits, so there can be no deadlock.
 */
export class Scheduler {
  private readonly waiting = new Map<Applicant, (turn: Turn | undefined) => void>();
  private readonly running = new Set<Turn>();
  private poll?: NodeJS.Timeout;

  /** @param halted turns away what waits, and all that comes later. */
  constructor(
    private readonly slots: number,
    private readonly neighbours: Neighbours,
    private readonly halted: AbortSignal,
    private readonly onFailure: (error: unknown) => void,
  ) {
    halted.addEventListener('abort', () => {
      clearTimeout(this.poll);
      for (const admit of this.waiting.values()) admit(undefined);
      this.waiting.clear();
    });
  }

  /** Resolves to nothing if the apply is halted first. */
  turnFor(applicant: Applicant): Promise<Turn | undefined> {
    if (this.halted.aborted) return Promise.resolve(undefined);
    return new Promise((admit) => {
      this.waiting.set(applicant, admit);
      // Those ahead of it were looked at when something last changed.
      this.dispatch([applicant]);
    });
  }

  private dispatch(applicants: Iterable<Applicant> = this.waiting.keys()): void {
    this.guarded(() => {
      let others: Neighbour[] | undefined;
      const readOthers = () => (others ??= this.neighbours.read());
      for (const applicant of applicants) {
        if (this.running.size >= this.slots) return;
        const obstacle = this.tryToAdmit(applicant, readOthers);
        if (obstacle) applicant.onWait?.(obstacle);
      }
    });
  }

  private tryToAdmit(applicant: Applicant, readOthers: () => Neighbour[]): Obstacle | undefined {
    let first: Obstacle | undefined;
    for (const [lane, claims] of applicant.claimsByLane.entries()) {
      const obstacle =
        obstacleAmong(this.running, claims) ?? this.tryLane(applicant, lane, claims, readOthers);
      if (!obstacle) return undefined;
      if ('folder' in obstacle.holder) this.lookAgainSoon();
      first ??= obstacle;
    }
    return first;
  }

  /** Each apply writes its claims before it reads the others', so of two at once, one sees the other. */
  private tryLane(
    applicant: Applicant,
    lane: number,
    holds: readonly Claim[],
    readOthers: () => Neighbour[],
  ): Obstacle | undefined {
    let withdraw: (() => void) | undefined;
    if (holds.length > 0) {
      const known = obstacleAmong([...readOthers(), ...this.running], holds);
      if (known) return known;
      withdraw = this.neighbours.announce(holds);
      const rival = obstacleAmong([...this.neighbours.read(), ...this.running], holds);
      if (rival) {
        withdraw();
        return rival;
      }
    }

    const end = () => {
      this.running.delete(turn);
      this.guarded(() => withdraw?.());
      this.dispatch();
    };
    const turn: Turn = { label: applicant.label, lane, holds, end };
    this.running.add(turn);
    this.waiting.get(applicant)?.(turn);
    this.waiting.delete(applicant);
    return undefined;
  }

  /** A fault in the keeping of turns must not cost the result of the call that met it. */
  private guarded(work: () => void): void {
    try {
      work();
    } catch (error) {
      this.onFailure(error);
    }
  }

  /** The pause varies, so that two applies that have both stepped back do not meet again. */
  private lookAgainSoon(): void {
    const look = async () => {
      const folders = new Set(this.neighbours.read().map(({ folder }) => folder));
      await Promise.all(Array.from(folders, (folder) => this.neighbours.buryIfDead(folder)));
      this.poll = undefined;
      this.dispatch();
    };
    this.poll ??= setTimeout(
      () => void look().catch(this.onFailure),
      POLL_MS * (0.5 + Math.random()),
    );
  }
}

function obstacleAmong(
  holders: Iterable<Turn | Neighbour>,
  claims: readonly Claim[],
): Obstacle | undefined {
  for (const claim of claims) {
    const rivals = [...holders].filter(({ holds }) => holds.some((held) => hinders(held, claim)));
    const [holder] = rivals;
    if (holder && rivals.length >= claim.capacity) return { claim, holder };
  }
  return undefined;
}
