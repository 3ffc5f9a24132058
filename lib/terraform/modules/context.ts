import type { Computed, Estate } from '../estate';
import type { Files } from '../evaluation/scope';
import type { Key, Value } from '../values';

/** What an estate takes from outside its modules. */
export interface Context {
  readonly name: string;
  readonly computed: Computed;
  /** The values that the root module's variables are given. */
  readonly variables?: ReadonlyMap<string, Value>;
  /**
   * Whether a variable may be set after our edges are fixed, as all of a CDKTF stack's may. Its
   * default then does not decide that a resource does not exist. One that is text still names its
   * parent, since taking it only ever unites parents, which is the safe error.
   */
  readonly mayChange?: (variable: string) => boolean;
  /** By provider name, the versions in the lock file. */
  readonly lockedVersions?: ReadonlyMap<string, string>;
  readonly files?: Files;
  /** The other stacks of an app, by the name of the data source through which CDKTF reads each. */
  readonly stackNamed?: (name: string) => Estate | undefined;
  /** Takes a word on what was not worked out in full. */
  readonly note?: (text: string) => void;
  /** What a plan knows of an instance's attribute. */
  readonly planned?: (address: string, attribute: Key) => Value | undefined;
}
