// Turns a parent that a rule names as data into the function that reads it.
import type { Resource } from './resource';
import type { ParentSource, Selector } from './rule';

export function selectorOf(source: ParentSource): Selector {
  if (typeof source === 'function') return source;
  if (isPaths(source)) return textsAt(source);
  if ('together' in source) return joined(source.together);
  const { on } = source;
  if ('named' in source) return (resource) => resource.idByName(on, source.named);
  const ids = textsAt(source.above);
  return (resource) => ids(resource).map((id) => resource.inventory.providers.enclosing(id, on));
}

/** The arguments that a source reads. A function cannot be seen into. */
export function pathsIn(source: ParentSource): readonly string[] {
  if (typeof source === 'function') return [];
  if (isPaths(source)) return [source].flat();
  if ('together' in source) return source.together;
  return ['named' in source ? source.named : source.above].flat();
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
