import type { Computed, Instance } from '../terraform/estate';
import type { Resource } from './resource';
import type { Rule } from './rule';

/** Stands for a part of a realm that the configuration leaves to the environment. */
export const ANY_REALM = '*';

/** What a selector has named, in the form in which parents are compared. */
export interface Parent {
  readonly key: string;
  /** For people. */
  readonly name: string;
  /**
   * Where the key is unique: a subscription, or an account and a region. Equal keys are different
   * parents only if some part is stated for both, and differs.
   */
  readonly realm: readonly string[];
}

/** How one provider names things. */
export interface Identity {
  readonly computed: Computed;
  readonly parentOf: (selected: string, resource: Resource) => Parent;
}

/** The locks and retries that a generic resource is configured with. It has no others. */
export interface Safeguards {
  /** Resources of one provider process that hold an equal text take turns. */
  readonly locks: readonly string[];
  /** The argument that names its parent, and so is the natural lock. */
  readonly parentArgument: string;
  /** Whether `locks` can be added to it, with nothing overwritten and nothing run again. */
  readonly takesLockEdit: boolean;
  /** Its default timeout, which runs while it waits for a lock. */
  readonly timeoutMinutes: number;
  /** Whether it is sent again when it fails as the rule describes. */
  readonly retries: (rule: Rule) => boolean;
}

/** What a provider's configuration states of where it works, beyond the realm. */
export interface SignIn {
  /** Settings such as the tenant. Where one differs, so does the realm. */
  readonly bounds: readonly (string | undefined)[];
  /** Who it signs in as. Many may work in one realm. */
  readonly client?: string;
}

/** All that is known of one provider. */
export interface Provider extends Identity {
  /** How its resource types start: `azurerm` for `azurerm_subnet`. */
  readonly names: readonly string[];
  readonly rules: readonly Rule[];
  /** By type, how to present a generic resource as the particular one that rules know. */
  readonly equivalents?: Readonly<Record<string, (instance: Instance) => Instance | undefined>>;
  /** Returns nothing for a resource that is not generic. */
  readonly safeguardsOf?: (resource: Resource) => Safeguards | undefined;
  readonly signInOf?: (resource: Resource) => SignIn | undefined;
  /** The ID of the resource of a type that encloses another, such as a subnet's network. */
  readonly enclosing?: (id: string, type: string) => string | undefined;
}

/** The providers taken together, which is how the analysis gets them. */
export interface Providers
  extends Identity, Pick<Provider, 'equivalents' | 'safeguardsOf' | 'signInOf'> {
  readonly enclosing: NonNullable<Provider['enclosing']>;
}
