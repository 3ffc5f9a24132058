import { ModuleReader } from '../../sources/module-reader';
import { readPlan } from '../../sources/plan/read-plan';
import { PlanSecrets } from '../../sources/plan/secrets';
import { childOf, entriesOf, stringsIn } from '../../sources/plan/traversal';
import { blockAddressOf } from '../../terraform/addresses';
import { groupBy } from '../../terraform/collections';
import type { Estate, Instance } from '../../terraform/estate';
import { type Json, type JsonObject, objectsIn, textOf } from '../../terraform/json';
import { memoized } from '../../terraform/memoized';
import { partAt, type Value } from '../../terraform/values';
import type { Change } from '../plugin/messages';
import { ChangeIndex, type PlannedChange, plannedChangeIn } from './change-index';

/** What the gate knows of the plan that the engine applies. */
export interface KnownPlan {
  /** Every instance with its pending action, and what waits for what. */
  readonly estate: Estate;
  /** Whether a resource that is created or deleted has a provisioner. */
  readonly runsProvisioners: boolean;
  /** Such an instance has the action `create`. */
  readonly isReplaced: (instance: Instance) => boolean;
  /** The data sources that the apply reads. */
  lateReads(): Instance[];
  /**
   * The instances that a request may be for: several if they differ only in values that the plan
   * does not know. A replacement is found for both its delete and its create.
   */
  candidatesFor(change: Change): readonly Instance[];
  /** Replaces the sensitive values in a text, including those of the requests seen so far. */
  conceal(text: string): string;
  holdsSecret(text: string): boolean;
  /** Whether a name neither holds a sensitive value nor is part of one. */
  isPublic(name: string): boolean;
}

/** @param document is the output of `show -json`, and `folder` the root module that it was made from. */
export function knownPlan(document: JsonObject, folder: string): KnownPlan {
  const secrets = new PlanSecrets(document);
  // With no secrets of its own, the estate spells each address as the engine prints it.
  const { estate } = readPlan(document, folder, new ModuleReader(), new PlanSecrets({}));
  const changesByType = groupBy(
    objectsIn(document.resource_changes).filter(({ mode }) => mode !== 'data'),
    ({ type }) => textOf(type),
  );
  const instancesOf = memoized((type: string) => estate.instances(type));
  const indexOf = memoized((type: string) => {
    const byAddress = new Map(instancesOf(type).map((instance) => [instance.address, instance]));
    const entries = changesByType.get(type) ?? [];
    return new ChangeIndex(entries.flatMap((entry) => plannedChangeIn(entry, byAddress) ?? []));
  });

  /** A value that only the apply knows is marked in the plan, and spelled out in the request. */
  const learnSecrets = ({ states }: Change, candidates: readonly PlannedChange[]) => {
    for (const marks of new Set(candidates.map(({ sensitive }) => sensitive)))
      for (const value of markedIn(states.at(-1), marks)) secrets.add(value);
  };

  const replaced = new Set(
    objectsIn(document.resource_changes)
      .filter(({ change }) =>
        ['create', 'delete'].every((action) =>
          stringsIn(childOf(change, 'actions')).includes(action),
        ),
      )
      .map(({ address }) => textOf(address)),
  );
  const known = new WeakMap<Change, readonly Instance[]>();
  return {
    estate: { ...estate, instances: instancesOf, conceal: (text) => secrets.conceal(text) },
    isReplaced: ({ address }) => replaced.has(address),
    runsProvisioners: runsProvisioners(document),
    lateReads: () =>
      objectsIn(document.resource_changes)
        .filter(({ mode }) => mode === 'data')
        .flatMap(({ type, address }) =>
          instancesOf(`data.${textOf(type) ?? ''}`).filter((each) => each.address === address),
        ),
    candidatesFor(change) {
      const cached = known.get(change);
      if (cached) return cached;
      const candidates = indexOf(change.type).find(change);
      learnSecrets(change, candidates);
      const instances = candidates.map(({ instance }) => instance);
      known.set(change, instances);
      return instances;
    },
    conceal: (text) => secrets.redact(text),
    holdsSecret: (text) => secrets.occurIn(text),
    isPublic: (name) => secrets.conceal(name) === name,
  };
}

function runsProvisioners(document: JsonObject): boolean {
  const provisionedIn = (module: Json | undefined, prefix: string): string[] => [
    ...objectsIn(childOf(module, 'resources'))
      .filter(({ provisioners }) => provisioners)
      .map(({ address }) => prefix + (textOf(address) ?? '')),
    ...entriesOf(childOf(module, 'module_calls')).flatMap(([name, call]) =>
      provisionedIn(childOf(call, 'module'), `${prefix}module.${name}.`),
    ),
  ];
  const blocks = new Set(provisionedIn(childOf(document.configuration, 'root_module'), ''));
  return objectsIn(document.resource_changes).some(
    ({ address, change }) =>
      blocks.has(blockAddressOf(textOf(address) ?? '')) &&
      stringsIn(childOf(change, 'actions')).some(
        (action) => action === 'create' || action === 'delete',
      ),
  );
}

function markedIn(value: Value | undefined, marks: Json | undefined): Value[] {
  if (value === undefined || !marks) return [];
  if (typeof marks !== 'object') return [value];
  // The items of a set move once their values are known, so a mark on one counts for all.
  if (Array.isArray(marks) && Array.isArray(value))
    return (value as Value[]).flatMap((item) =>
      marks.flatMap((mark: Json) => markedIn(item, mark)),
    );
  return Object.entries<Json | undefined>(marks).flatMap(([key, inner]) =>
    markedIn(partAt(value, [key]), inner),
  );
}
