import { createHash, randomUUID } from 'node:crypto';
import type { Inventory } from '../../hazards/inventory';
import { Matcher } from '../../hazards/matching';
import type { Match } from '../../hazards/parents';
import type { Resource } from '../../hazards/resource';
import type { Check, Conditions, Rule, Selectors, TakesTurnsProps } from '../../hazards/rule';
import { safeguardsOf } from '../../hazards/safeguards';
import { providers } from '../../providers';
import { laneAlias } from '../../providers/azure/rules/aks-node-pools';
import { providerNameOf } from '../../terraform/addresses';
import { isSymbolic } from '../../terraform/symbols';
import type { Attributes, Change } from '../plugin/messages';
import type { Claim } from '../locks/claim';
import { inventoryOf } from './lone-estate';

/** The provider configuration through which a change goes. */
export interface Via {
  readonly id: string;
  readonly settings: Attributes;
}

/** What the rules say of one change. */
export interface Ruling {
  /** What it must hold while it runs: one list for each lane on which it may. */
  readonly claimsByLane: readonly (readonly Claim[])[];
  /** The texts of the errors after which it may be sent again. */
  readonly retryOn: readonly string[];
}

/** A claim that may be on a lock within one provider process, and so differs by lane. */
type Need = Claim & { readonly isPerProcess?: boolean };

/** Applies the rules of `check` to one change at a time. */
export class Rulebook {
  private readonly run = randomUUID();
  private readonly rules: readonly { rule: Rule; types: ReadonlySet<string> }[];
  private count = 0;
  /** The members that each parent has had so far, until they are known to contend. */
  private readonly members = new Map<string, Map<string, Resource> | 'contend'>();

  constructor(
    rules: readonly Rule[],
    private readonly providerVersions: Readonly<Record<string, string>>,
    private readonly lanes: number,
  ) {
    this.rules = rules.map((rule) => ({ rule, types: typesOf(rule) }));
  }

  judge(change: Change, via: Via): Ruling {
    const inventories = this.inventoriesOf(change, via);
    const presented = inventories
      .flatMap(({ estate }) => estate.instances(change.type))
      .flatMap((instance) => providers.equivalents?.[change.type]?.(instance)?.type ?? []);
    const rules = this.rules
      .filter(({ types }) => ['*', change.type, ...presented].some((type) => types.has(type)))
      .map(({ rule }) => rule);
    const needs = rules.flatMap((rule) =>
      rule.checks.flatMap((check, index) =>
        this.needsUnder(new Matcher(inventories, rule, check), check, `${rule.id} ${index}`),
      ),
    );
    const lanes = needs.some(({ isPerProcess }) => isPerProcess) ? this.lanes : 1;
    return {
      claimsByLane: Array.from({ length: lanes }, (_, lane) =>
        needs.map(({ isPerProcess, key, realm, ...need }) => ({
          ...need,
          key: digest(isPerProcess ? `${key} ${via.id} ${lane}` : key),
          realm,
        })),
      ),
      retryOn: rules.flatMap(({ retryOn = [] }) => retryOn),
    };
  }

  /** One for each state: an update may take a resource from one parent to another. */
  private inventoriesOf(change: Change, { id, settings }: Via): Inventory[] {
    const { type } = change;
    const number = ++this.count;
    // Rules know a lane by its alias. No two changes are sure to get the same one.
    const alias = this.lanes > 1 ? laneAlias('gate', number) : id;
    const resource = {
      type,
      id: `${this.run}-${number}`,
      provider: `provider.${providerNameOf(type)}.${alias}`,
      settings,
    };
    return change.states.map((state) => inventoryOf({ ...resource, state }, this.providerVersions));
  }

  private needsUnder(matcher: Matcher, check: Check, queue: string): Need[] {
    const claimOf = ({ resource, parent: selected }: Match, capacity = 1): Claim => {
      const { key, name, realm } = (matcher.rule.identity ?? providers).parentOf(
        selected,
        resource,
      );
      const parent = { key: `${key} ${realm.join(' ')}`, name: isSymbolic(name) ? '' : name };
      return { key: `${queue} ${key}`, realm, capacity, rule: matcher.rule.id, parent };
    };
    if (check.shape === 'keeps-apart') {
      return (['earlier', 'later'] as const).flatMap((side) =>
        matcher.select(check[side]).map((match) => ({ ...claimOf(match), side })),
      );
    }
    if (check.shape !== 'takes-turns') return [];

    const isPerProcess = check.lock?.onlyObstacle;
    return matcher.select(check.members).flatMap((match) => {
      // A generic resource does not pass the particular provider's lock.
      if (isPerProcess && safeguardsOf(match.resource)) return [];
      const claim = claimOf(match, check.concurrency);
      const side = this.contend(check, claim.key, match.resource) ? undefined : this.run;
      return [{ ...claim, side, isPerProcess }];
    });
  }

  /**
   * Members that do not contend still hold their parent, as one side: a later member may turn out
   * to contend with them, and what another apply does is unknown.
   */
  private contend({ when }: TakesTurnsProps, key: string, resource: Resource): boolean {
    const members = this.members.get(key) ?? new Map<string, Resource>();
    if (!when || members === 'contend') return true;
    const doContend = when([...members.set(resource.address, resource).values()]);
    this.members.set(key, doContend ? 'contend' : members);
    return doContend;
  }
}

/** A rule without checks is about every type. */
function typesOf({ checks }: Rule): Set<string> {
  return new Set(checks.length > 0 ? checks.flatMap(tablesOf).flatMap(Object.keys) : ['*']);
}

function tablesOf(check: Check): (Selectors | Conditions)[] {
  switch (check.shape) {
    case 'takes-turns':
      return [check.members];
    case 'keeps-apart':
      return [check.earlier, check.later];
    case 'must-follow':
      return [check.dependents];
    case 'must-be-unique':
      return [check.names];
    default:
      return [check.resources];
  }
}

function digest(text: string): string {
  return createHash('sha256').update(text).digest('base64url');
}
