import { providerNameOf } from '../terraform/addresses';
import { hazardOf } from './compile';
import { isInFailedState, outcomeIsUnknown } from './errors';
import type { Hazard } from './hazard';
import type { Provider } from './provider';
import type { Rule } from './rule';

/** The rules that hold in one place: the built-in ones and the user's own. */
export class Catalogue {
  /** The user's own come last. One with the ID of a built-in rule takes its place. */
  readonly rules: readonly Rule[];
  private readonly hazardsByType = new Map<string, Hazard[]>();

  constructor(
    private readonly providers: readonly Pick<Provider, 'names' | 'rules'>[],
    readonly ownRules: readonly Rule[] = [],
  ) {
    const ownIds = new Set(ownRules.map(({ id }) => id));
    const builtIn = providers.flatMap(({ rules }) => rules).filter(({ id }) => !ownIds.has(id));
    this.rules = [...builtIn, ...ownRules];
  }

  with(ownRules: readonly Rule[]): Catalogue {
    return ownRules.length > 0 ? new Catalogue(this.providers, ownRules) : this;
  }

  get hazards(): Hazard[] {
    return this.rules.map(hazardOf);
  }

  find(id: string): Rule | undefined {
    return this.rules.find((rule) => rule.id === id);
  }

  /** Whether any rule is written for a provider, such as `azurerm`. */
  knows(provider: string): boolean {
    return (
      this.providers.some(({ names }) => names.includes(provider)) ||
      this.ownRules.some((rule) => hazardOf(rule).types.map(providerNameOf).includes(provider))
    );
  }

  /** A built-in rule speaks for its own provider's types, and for those that it names. A user's speaks for all. */
  isInScope({ rule, types }: Hazard, type: string): boolean {
    const home = this.providers.find(({ rules }) => rules.includes(rule));
    return !home || home.names.includes(providerNameOf(type)) || types.includes(type);
  }

  /** The hazards that can bear on a resource, given its type and any type that it stands for. */
  about(...types: string[]): Hazard[] {
    return [...new Set(types.flatMap((type) => this.aboutType(type)))];
  }

  /** The text by which a rule says that this error of a resource passes with time. */
  transientIn(message: string, ...types: string[]): string | undefined {
    if (outcomeIsUnknown(message) || isInFailedState(message)) return undefined;
    return this.about(...types)
      .filter((hazard) =>
        types.some((type) => this.isInScope(hazard, type) && isAmong(hazard.failingTypes, type)),
      )
      .map(({ errors }) => errors.transientIn(message))
      .find((text) => text !== undefined);
  }

  private aboutType(type: string): Hazard[] {
    const found =
      this.hazardsByType.get(type) ??
      this.hazards.filter((hazard) =>
        hazard.checks.length > 0 ? isAmong(hazard.types, type) : this.isInScope(hazard, type),
      );
    this.hazardsByType.set(type, found);
    return found;
  }
}

/** A rule that names no type is about all. */
function isAmong(types: readonly string[], type: string): boolean {
  return types.length === 0 || types.includes(type) || types.includes('*');
}
