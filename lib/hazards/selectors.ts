// Turns a parent that a rule names as data into the function that reads it.
import type { Resource } from './resource';
import type { ParentSource, Selector } from './rule';

/** @param on the parent's resource type, which `above` and `named` need */
export function selectorOf(source: ParentSource, on?: string): Selector {
  if (typeof source === 'function') return source;
  if (isPaths(source)) return textsAt(source);
  if ('together' in source) return joined(source.together);
  if (on === undefined)
    throw new Error(`${JSON.stringify(source)} needs "on", the resource type of the parent.`);
  if ('named' in source) return (resource) => resource.idByName(on, source.named);
  const ids = textsAt(source.above);
  return (resource) => ids(resource).map((id) => resource.inventory.providers.enclosing(id, on));
}

/** The arguments that a source reads. A function cannot be seen into. */
export function pathsIn(source: ParentSource): readonly string[] {
  if (typeof source === 'function') return [];
  return (isPaths(source) ? [source] : Object.values<Paths>(source)).flat();
}

type Paths = string | readonly string[];

function isPaths(source: ParentSource): source is Paths {
  return typeof source === 'string' || Array.isArray(source);
}

function textsAt(paths: Paths): (resource: Resource) => string[] {
  const all = [paths].flat();
  return (resource) => all.flatMap((path) => (path === 'id' ? resource.id : resource.texts(path)));
}

/** Each item of a list names a parent. Resources that leave an argument unset share its default. */
function joined(paths: readonly string[]): Selector {
  if (paths.length === 0) return () => 'one parent';
  const readers = paths.map(textsAt);
  return (resource) =>
    readers
      .map((read) => read(resource))
      .map((texts) => (texts.length > 0 ? texts : ['(unset)']))
      .reduce((names, texts) => names.flatMap((name) => texts.map((text) => `${name}, ${text}`)));
}
