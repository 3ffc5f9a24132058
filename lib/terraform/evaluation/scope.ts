import type { Secrets } from '../secrets';
import type { Value } from '../values';

/** Each throws `UNDECIDED` where it needs to know more, and `INVALID` where Terraform refuses. */
export type Functions = Readonly<
  Record<string, (operands: readonly Value[], scope: Scope) => Value>
>;

/** What the names in an expression mean. */
export interface Scope {
  resolve(name: string): Value | undefined;
  readonly files?: Files;
  /** Gains what functions make of a secret. */
  readonly secrets?: Secrets;
  /** Finds a function beside Terraform's own, such as one of Terragrunt's. */
  readonly functionNamed?: (name: string) => Functions[string] | undefined;
}

/** The files around a root module. Each method returns nothing for what cannot be read here. */
export interface Files {
  read(path: string): string | undefined;
  /** The files in a folder, to some depth, by their paths within it. */
  list(folder: string, depth: number): string[] | undefined;
}

/** For a constant expression. */
export const NO_NAMES: Scope = { resolve: () => undefined };

export function withNames(scope: Scope, names: ReadonlyMap<string, Value>): Scope {
  return {
    files: scope.files,
    secrets: scope.secrets,
    functionNamed: scope.functionNamed,
    resolve: (name) => (names.has(name) ? names.get(name) : scope.resolve(name)),
  };
}
