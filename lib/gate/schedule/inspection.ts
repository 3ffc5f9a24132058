// Asks a provider whether a change that it has reported as done still holds.
import { symptomOf } from '../../analysis/failures/symptoms';
import type { PlanSource } from '../plan/plan-source';
import {
  errorsInRead,
  plannedIn,
  replannedIn,
  replanRequest,
  stateIn,
} from '../plugin/change-messages';
import type { Reply } from '../plugin/grpc';
import { hasAll, undoneIn } from './comparison';
import type { Courier } from './courier';
import type { Delivery } from './delivery';
import type { History } from './history';
import { ignoresChanges } from './ignored-changes';

export interface InspectionProps {
  readonly courier: Pick<Courier, 'read' | 'ask'>;
  readonly history: Pick<History, 'isTakenOver'>;
  readonly plan: Pick<PlanSource, 'load'>;
}

/** Why a change may not hold. */
export interface Doubt {
  /** `unchanged` is for the object of a delete that reads exactly as it did before. */
  readonly kind: 'unreadable' | 'gone' | 'different' | 'unchanged';
  /** For people, after "but". It holds no value. */
  readonly text: string;
}

const UNREADABLE: Doubt = { kind: 'unreadable', text: 'its object cannot be read' };

/** Gives nothing only if the provider's answers show that the change holds. */
export async function doubtAbout(
  change: Delivery,
  props: InspectionProps,
): Promise<Doubt | undefined> {
  if (change.action === 'delete') return doubtAboutDelete(change, props);
  const reply = await props.courier.read(change, change.lastTry?.reply);
  if (errorsInRead(reply).length > 0) return UNREADABLE;
  if (!stateIn(reply)) return { kind: 'gone', text: 'its object is gone' };
  const names = await differencesIn(reply, change, props);
  return names.length > 0
    ? { kind: 'different', text: `it reads back with another ${names.join(', ')}` }
    : undefined;
}

async function doubtAboutDelete(
  removal: Delivery,
  { courier, history }: InspectionProps,
): Promise<Doubt | undefined> {
  const reply = await courier.read(removal);
  const errors = errorsInRead(reply);
  // Many providers fail to read a deleted object once its parent has gone too.
  if (errors.length > 0)
    return errors.every((error) => symptomOf(error) === 'missing') ? undefined : UNREADABLE;
  const object = stateIn(reply);
  if (!object || history.isTakenOver(removal)) return undefined;
  const kind = hasAll(removal.configuration, object) ? 'unchanged' : 'different';
  return { kind, text: 'its provider still finds the object' };
}

async function differencesIn(
  reading: Reply,
  write: Delivery,
  { courier, plan }: InspectionProps,
): Promise<string[]> {
  const instances = (await plan.load())?.candidatesFor(write.change) ?? [];
  const isIgnored = (path: string) =>
    instances.length > 0 && instances.every((each) => ignoresChanges(each, path));
  const before = write.action === 'update' ? write.object : undefined;
  const found = stateIn(reading);
  const names = undoneIn({ before, wanted: plannedIn(write.call), found }, isIgnored);
  if (names.length === 0) return names;

  // Only the provider knows which spellings mean the same. It would plan no change for those.
  const request = replanRequest(write.call, reading, names);
  const wanted = replannedIn(await courier.ask(write.instance, request));
  const stillPlanned = wanted ? undoneIn({ before: found, wanted, found }, isIgnored) : names;
  return names.filter((name) => stillPlanned.includes(name));
}
