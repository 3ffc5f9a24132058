import { groupBy, sortedUnique } from '../terraform/collections';
import { minutesIn } from '../terraform/durations';
import { listed, type Observation } from './findings';
import type { TimeoutEdit } from './plan';
import type { Resource } from '../hazards/resource';
import type { TimeoutCheck } from '../hazards/hazard';
import type { Operation } from '../hazards/rule';

const OPERATIONS: readonly Operation[] = ['create', 'update', 'delete'];

/** What one resource lacks. Without edits, the timeouts are the user's own, and too short. */
interface Shortfall {
  readonly resource: Resource;
  readonly text: string;
  readonly edits: readonly TimeoutEdit[];
}

/** Sets the timeouts that are unset. One that the user chose is reported, never changed. */
export function reviewTimeouts(
  check: TimeoutCheck,
  resources: readonly Resource[],
  canEdit: (block: string) => boolean,
): { observations: Observation[]; edits: TimeoutEdit[] } {
  const shortfalls = resources.flatMap((resource) => shortfallsOf(check, resource));
  // A module's source gets one word for all. In JSON, each block is a construct with its own.
  const alike = groupBy(shortfalls, ({ resource: { block }, text }) =>
    String([block.declaration?.file.language === 'hcl' ? block.module : block.address, text]),
  );
  return {
    observations: [...alike.values()].map((same) => describe(same, canEdit)),
    edits: shortfalls.flatMap(({ edits }) => edits).filter(({ resource }) => canEdit(resource)),
  };
}

function shortfallsOf(check: TimeoutCheck, resource: Resource): Shortfall[] {
  // The whole block is an expression, which an edit could only replace.
  if (resource.text('timeouts') !== undefined) return [];
  const edits: TimeoutEdit[] = [];
  const tooShort: string[] = [];
  for (const operation of OPERATIONS) {
    const duration = check.timeouts[operation];
    if (duration === undefined) continue;
    const own = resource.text(`timeouts.${operation}`);
    if (own === undefined) edits.push({ resource: resource.address, operation, duration });
    else if ((minutesIn(own) ?? Infinity) < (minutesIn(duration) ?? 0)) {
      const shown = resource.inventory.estate.conceal(own);
      tooShort.push(`${shown} to ${operation} where it needs ${duration}`);
    }
  }
  const needed = edits.map(({ operation, duration }) => `${duration} to ${operation}`);
  return [
    { resource, text: listed(needed), edits },
    { resource, text: listed(tooShort), edits: [] },
  ].filter(({ text }) => text !== '');
}

function describe(same: readonly Shortfall[], canEdit: (block: string) => boolean): Observation {
  const resources = sortedUnique(same.map(({ resource }) => resource.address));
  const who = resources.length > 1 ? `Each of ${listed(resources)}` : listed(resources);
  const { text = '', edits = [] } = same[0] ?? {};
  if (edits.length === 0)
    return { resources, problem: `${who} allows ${text}.`, repairable: false };
  const problem =
    `${who} has the default timeouts and needs ${text}. ` +
    'A new timeout reaches an existing resource only with its next real update.';
  return { resources, problem, repairable: resources.every(canEdit) };
}
