import type { Value } from '../values';

/** What the names in an expression mean. */
export interface Scope {
  resolve(name: string): Value | undefined;
  /** Returns nothing for a file that cannot be read here. */
  readonly readFile?: (path: string) => string | undefined;
}

export function withNames(scope: Scope, names: ReadonlyMap<string, Value>): Scope {
  return {
    readFile: scope.readFile,
    resolve: (name) => (names.has(name) ? names.get(name) : scope.resolve(name)),
  };
}
