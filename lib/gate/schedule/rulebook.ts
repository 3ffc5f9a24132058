import { createHash, randomUUID } from 'node:crypto';
import type { Inventory } from '../../hazards/inventory';
import type { Catalogue } from '../../hazards/catalogue';
import type { Claim as HazardClaim } from '../../hazards/hazard';
import type { Resource } from '../../hazards/resource';
import type { Rule } from '../../hazards/rule';
import { catalogue, providers } from '../../providers';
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
  private readonly catalogue: Catalogue;
  private count = 0;
  /** The members that each parent has had so far, until they are known to contend. */
  private readonly members = new Map<string, Map<string, Resource> | 'contend'>();

  constructor(
    rules: readonly Rule[],
    private readonly providerVersions: Readonly<Record<string, string>>,
    private readonly lanes: number,
  ) {
    this.catalogue = catalogue.with(rules.filter((rule) => !catalogue.rules.includes(rule)));
  }

  judge(change: Change, via: Via): Ruling {
    const resources = this.inventoriesOf(change, via).flatMap((inventory) =>
      inventory.resources(change.type).flatMap((resource) => {
        const type = providers.equivalents?.[change.type]?.(resource.instance)?.type;
        return [resource, ...(type === undefined ? [] : inventory.resources(type))];
      }),
    );
    const types = [change.type, ...resources.map(({ type }) => type)];
    const hazards = this.catalogue.about(...types);
    const needs = hazards.flatMap((hazard) =>
      resources.flatMap((each) => hazard.claims(each).map((claim) => this.needOf(claim, each))),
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
      retryOn: hazards
        .filter(
          ({ failingTypes }) =>
            failingTypes.length === 0 ||
            ['*', ...types].some((type) => failingTypes.includes(type)),
        )
        .flatMap(({ errors }) => errors.transient),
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

  private needOf({ lock, parent, contend, ...claim }: HazardClaim, resource: Resource): Need {
    const { name, realm } = parent;
    const key = `${lock} ${parent.key}`;
    return {
      ...claim,
      key,
      realm,
      parent: { key: `${parent.key} ${realm.join(' ')}`, name: isSymbolic(name) ? '' : name },
      side: this.contend(contend, key, resource) ? claim.side : this.run,
    };
  }

  /**
   * Members that do not contend still hold their parent, as one side: a later member may turn out
   * to contend with them, and what another apply does is unknown.
   */
  private contend(when: HazardClaim['contend'], key: string, resource: Resource): boolean {
    const members = this.members.get(key) ?? new Map<string, Resource>();
    if (!when || members === 'contend') return true;
    const doContend = when([...members.set(resource.address, resource).values()]);
    this.members.set(key, doContend ? 'contend' : members);
    return doContend;
  }
}

function digest(text: string): string {
  return createHash('sha256').update(text).digest('base64url');
}
