import type { Operation } from '../../hazards/rule';

/** What the output of a run tells. With Terragrunt, it covers several units. */
export interface ApplyLog {
  readonly failures: readonly Failure[];
  /** In the order in which they started. */
  readonly changes: readonly LoggedChange[];
  /** The updates that the plan has, and that never started. */
  readonly skippedUpdates: readonly Pick<LoggedChange, 'address' | 'unit'>[];
}

/** One error of a run. */
export interface Failure {
  /** Its summary and detail, from `Error:` on. */
  readonly message: string;
  /** The resource, as closely as the error names it. Errors of a delete name none. */
  readonly address?: string;
  /** The file that declares the resource. */
  readonly file?: string;
  /** The Terragrunt unit. */
  readonly unit?: string;
  /** The log starts in the middle of it, so it may have been a warning. */
  readonly isCut?: boolean;
  /** Nothing shows that the text is an error at all, so it is never quoted. */
  readonly isPrivate?: boolean;
}

/** One create, update or delete. Its times are line numbers, since most logs have no clock. */
export interface LoggedChange {
  readonly address: string;
  readonly unit?: string;
  readonly operation: Operation;
  readonly id?: string;
  readonly startedAt: number;
  /** The last line that shows it running, or ending. */
  readonly lastSeenAt: number;
  readonly hasSucceeded: boolean;
  /** How long it took, once it has ended. */
  readonly minutes?: number;
  /** Whether the plan replaces it. Absent where the log lacks the plan. */
  readonly isReplaced?: boolean;
}

export function nameInLog({ address = '', unit }: Pick<Failure, 'address' | 'unit'>): string {
  return unit === undefined ? address : `[${unit}] ${address}`.trim();
}
