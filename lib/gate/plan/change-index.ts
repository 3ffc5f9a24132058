// Finds the planned change that a request is for. A request has no address, only values.
import { holdsUnknown } from '../../sources/plan/traversal';
import { append } from '../../terraform/collections';
import type { Instance } from '../../terraform/estate';
import { isList, isObject, type Json, type JsonObject, textOf } from '../../terraform/json';
import { fromJson, isMap, isTuple, partAt, spellingOf, type Value } from '../../terraform/values';
import type { Change } from '../plugin/messages';

/** One entry of a plan's `resource_changes`. */
export interface PlannedChange {
  readonly instance: Instance;
  readonly actions: readonly Json[];
  readonly before: Json | undefined;
  readonly after: Json | undefined;
  /** These have `true` wherever `after` is unknown, and wherever it is sensitive. */
  readonly unknown: Json | undefined;
  readonly sensitive: Json | undefined;
}

type Path = readonly string[];

/** The changes whose values are known at the same paths, by those values. */
interface Group {
  readonly action: Change['action'];
  readonly paths: readonly Path[];
  readonly byValues: Map<string, PlannedChange[]>;
}

export function plannedChangeIn(
  { address, deposed, change }: JsonObject,
  instances: ReadonlyMap<string, Instance>,
): PlannedChange | undefined {
  const suffix = deposed ? ` (deposed object ${textOf(deposed) ?? ''})` : '';
  const instance = instances.get(`${textOf(address) ?? ''}${suffix}`);
  if (!instance || !isObject(change) || !isList(change.actions)) return undefined;
  const { actions, before, after, after_unknown: unknown, after_sensitive: sensitive } = change;
  return { instance, actions, before, after, unknown, sensitive };
}

/** The planned changes of one resource type. */
export class ChangeIndex {
  private readonly groups = new Map<string, Group>();

  constructor(private readonly changes: readonly PlannedChange[]) {
    for (const planned of changes) {
      const { actions, before, after, unknown } = planned;
      // An apply may fill in what was unknown, but may not change what the plan knew.
      if (actions.includes('create'))
        this.add(planned, 'create', after, knownPaths(after, unknown));
      for (const action of ['update', 'delete'] as const)
        if (actions.includes(action)) this.add(planned, action, before, [[]]);
    }
  }

  find(change: Change): readonly PlannedChange[] {
    const [state] = change.states;
    const pending = [...this.groups.values()]
      .filter(({ action }) => action === change.action)
      .flatMap(({ paths, byValues }) => byValues.get(valuesAt(state, paths)) ?? []);
    return pending.length > 0 || change.action === 'delete' ? pending : this.finished(change);
  }

  private add(
    planned: PlannedChange,
    action: Change['action'],
    values: Json | undefined,
    paths: readonly Path[],
  ): void {
    const key = JSON.stringify([action, paths]);
    const group = this.groups.get(key) ?? { action, paths, byValues: new Map<string, never>() };
    this.groups.set(key, group);
    append(group.byValues, valuesAt(fromJson(values), paths), planned);
  }

  /** A plan that was made during the apply shows the changes that were done by then as no change. */
  private finished({ states }: Change): PlannedChange[] {
    const sent = states.at(-1);
    return this.changes.filter(
      ({ actions, after }) => actions.includes('no-op') && isPartOf(sent, fromJson(after)),
    );
  }
}

/** A list with an unknown part is left out, since it may be a set whose order will change. */
function knownPaths(value: Json | undefined, unknown: Json | undefined, path: Path = []): Path[] {
  if (!holdsUnknown(unknown)) return [path];
  if (!isObject(value) || !isObject(unknown)) return [];
  return Object.keys(value).flatMap((key) => knownPaths(value[key], unknown[key], [...path, key]));
}

function valuesAt(state: Value | undefined, paths: readonly Path[]): string {
  return JSON.stringify(paths.map((path) => canonical(partAt(state, path))));
}

/**
 * One text for the same value in JSON and in a request. The two write some numbers differently, and
 * older providers do not keep null apart from empty.
 */
function canonical(value: Value | undefined): string {
  if (isTuple(value)) return value.length > 0 ? `[${value.map(canonical).join()}]` : '';
  if (!isMap(value)) return spellingOf(value) ? JSON.stringify(spellingOf(value)) : '';
  const entries = Array.from(value, ([key, item]) => [key, canonical(item)])
    .filter(([, text]) => text !== '')
    .map((entry) => entry.join('='));
  return entries.length > 0 ? `{${entries.sort().join()}}` : '';
}

/** What was unknown in a request reads as null, and matches anything. */
function isPartOf(part: Value | undefined, whole: Value | undefined): boolean {
  if (isMap(part)) return [...part].every(([key, item]) => isPartOf(item, partAt(whole, [key])));
  if (isTuple(part))
    return part.every((item) => isTuple(whole) && whole.some((other) => isPartOf(item, other)));
  return canonical(part) === '' || canonical(part) === canonical(whole);
}
