// What the analysis hands to the repair: what is missing, with no word on how to add it.
import type { CompiledCheck, OrderCheck, QueueCheck, TimeoutCheck } from '../hazards/hazard';
import type { Inventory } from '../hazards/inventory';
import type { Contention } from './contention';
import type { Observation } from './findings';
import type { Gap } from './gaps';
import type { Trouble } from './queue-review';
import type { Shortfall } from './timeouts';

export interface Analysis {
  /** The firmest come first. */
  readonly orders: readonly OrderNeed[];
  readonly queues: readonly QueueNeed[];
  readonly timeouts: readonly TimeoutNeed[];
  /** What no edit can cure, and what is undecided. */
  readonly observations: readonly (readonly [Origin, Observation])[];
}

/** The check that found something. */
export interface Origin<C extends CompiledCheck = CompiledCheck> {
  readonly check: C;
  /** What it finds is a note, and fails nothing. */
  readonly isAdvice: boolean;
}

/** What the dependents of one check lack. */
export interface OrderNeed extends Origin<OrderCheck> {
  readonly gateHelps: boolean;
  readonly gaps: readonly Gap[];
}

/** All the queues of one check, whether or not they are in order. */
export interface QueueNeed extends Origin<QueueCheck> {
  /** A construct promises the order, even where its absence would be no finding. */
  readonly isEnforced: boolean;
  readonly queues: readonly ReviewedQueue[];
  /** The queues of the same check in another reading of the root module. */
  readonly queuesIn: (reading: Inventory) => readonly Contention[];
}

export interface ReviewedQueue extends Contention {
  readonly trouble?: Trouble;
  readonly gateHelps?: boolean;
}

export interface TimeoutNeed extends Origin<TimeoutCheck> {
  readonly gateHelps: boolean;
  readonly shortfalls: readonly Shortfall[];
}

/** An observation as its check wants it reported. */
export function asReported({ check, isAdvice }: Origin, observation: Observation): Observation {
  if (!isAdvice) return observation;
  const problem = check.note ? `${observation.problem} ${check.note}` : observation.problem;
  return { ...observation, problem, state: 'advice', severity: undefined };
}
