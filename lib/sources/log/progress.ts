// Reads from an engine's output when each change started and ended.
import type { LoggedChange } from '../../analysis/failures/apply-log';
import type { Operation } from '../../hazards/rule';
import { minutesIn } from '../../terraform/durations';
import { objectsIn, textOf } from '../../terraform/json';
import { type LogLine, MAX_MARGIN } from './lines';

export const PROGRESS =
  /: (Still )?(creating|modifying|destroying|reading|refreshing state)\.\.\.|: \w+ (complete|errored) after /i;

const SEGMENT = String.raw`[\w-]+(?:\[(?:\d+|"(?:[^"\\]|\\.)*")\])?`;
/** cdktf puts the construct's path after the address, and the engine a deposed object's key. */
const SUBJECT = new RegExp(String.raw`(?<![\w.-])(${SEGMENT}(?:\.${SEGMENT})+)(?: \([^()]*\))?$`);
const STEP = /: (?:Still )?(creat|modif|destr)\w+(?:\.\.\.| (complete|errored)(?: after (\w+))?)/i;
const REPLACED = /# (\S.*?) (?:is tainted, so )?(?:must|will) be replaced/;
const UPDATED = /# (\S.*?) will be updated in-place|^(\S.*): Plan to update/;
const FAILED_ALONE = /\bsafe-\w+: ((?:create|delete) .+) failed again on its second try/;
const PLANNED = /(?:Terraform|OpenTofu) will perform the following actions|^Plan: \d+ to add/;
const OPERATIONS: Readonly<Record<string, Operation>> = {
  creat: 'create',
  modif: 'update',
  destr: 'delete',
};
/** No line about a change is longer, but for its ID. */
const MAX_LINE = 5 * MAX_MARGIN;

type Open = { -readonly [Key in keyof LoggedChange]: LoggedChange[Key] };

/** Follows the lines of one unit. */
export class ProgressReader {
  readonly changes: Open[] = [];
  /** The addresses of the planned updates that have not started. */
  readonly skippedUpdates = new Set<string>();
  private readonly running = new Map<string, Open>();
  private readonly replaced = new Set<string>();
  private hasPlan = false;

  read({ text, unit, event }: LogLine, at: number): void {
    const line = (textOf(objectsIn(event)[0]?.['@message']) ?? text).slice(0, MAX_LINE);
    const replaced = REPLACED.exec(line)?.[1] ?? /^(\S.*): Plan to replace/.exec(line)?.[1];
    if (replaced !== undefined) this.replaced.add(replaced);
    const [, inText, updated = inText] = UPDATED.exec(line) ?? [];
    if (updated !== undefined) this.skippedUpdates.add(updated);
    this.hasPlan ||= (replaced ?? updated) !== undefined || PLANNED.test(line);

    // The try that counts is the gate's second, which came after all the others.
    const repeated = this.running.get(FAILED_ALONE.exec(line)?.[1] ?? '');
    if (repeated) repeated.startedAt = repeated.lastSeenAt = at;

    const step = STEP.exec(line);
    const operation = OPERATIONS[step?.[1]?.toLowerCase() ?? ''];
    const address = step && SUBJECT.exec(line.slice(0, step.index))?.[1];
    if (!step || !operation || !address) return;

    this.skippedUpdates.delete(address);
    const key = `${operation} ${address}`;
    let change = this.running.get(key);
    if (!change) {
      // If the log has lost its start, it began before everything that is shown.
      const startedAt = step[2] || step[0].includes('Still') ? -1 : at;
      const isReplaced = this.hasPlan ? this.replaced.has(address) : undefined;
      change = {
        address,
        unit,
        operation,
        startedAt,
        lastSeenAt: at,
        hasSucceeded: false,
        isReplaced,
      };
      this.running.set(key, change);
      this.changes.push(change);
    }
    change.id ??= /\[id=(.*?)(?:, \w+ elapsed)?\]\s*$/.exec(line)?.[1];
    change.lastSeenAt = at;
    change.hasSucceeded = step[2] === 'complete';
    change.minutes = minutesIn(step[3] ?? '');
    if (step[2]) this.running.delete(key);
  }
}
