import { createHash, randomUUID } from 'node:crypto';
import type { Inventory } from '../../hazards/inventory';
import type { Catalogue } from '../../hazards/catalogue';
import type { Claim as HazardClaim, Hazard } from '../../hazards/hazard';
import type { Resource } from '../../hazards/resource';
import { ANY_REALM } from '../../hazards/provider';
import { providers } from '../../providers';
import { laneAlias } from '../../providers/azure/rules/aks-node-pools';
import { providerNameOf } from '../../terraform/addresses';
import { millisecondsIn } from '../../terraform/durations';
import { isSymbolic } from '../../terraform/symbols';
import type { Attributes, Change } from '../plugin/messages';
import type { Claim } from '../locks/claim';
import { scalarsIn } from './delivery';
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
  /** The same with claims that only the plan shows. */
  readonly claimsWith: (planned: readonly HazardClaim[]) => readonly (readonly Claim[])[];
  /** Whether a rule says more of it once the plan is known. */
  readonly needsPlan: boolean;
  /** The timeout that it needs, unless the user has chosen one. */
  readonly timeoutMs?: number;
  /** The text by which a rule says that an error of this change passes with time. */
  readonly transientIn: (error: string) => string | undefined;
}

type Need = Omit<HazardClaim, 'side'> & Pick<Claim, 'side'>;

/** Applies the rules of `check` to one change at a time. */
export class Rulebook {
  private readonly run = randomUUID();
  private count = 0;
  /** The members that each parent has had so far, until they are known to contend. */
  private readonly members = new Map<string, Map<string, Resource> | 'contend'>();

  constructor(
    readonly catalogue: Catalogue,
    private readonly providerVersions: Readonly<Record<string, string>>,
    private readonly lanes: number,
  ) {}

  judge(change: Change, via: Via): Ruling {
    const typesSought = new Set<string>();
    const resources = this.inventoriesOf(change, via, typesSought).flatMap((inventory) =>
      inventory.resources(change.type).flatMap((resource) => {
        const type = providers.equivalents?.[change.type]?.(resource.instance)?.type;
        return [resource, ...(type === undefined ? [] : inventory.resources(type))];
      }),
    );
    const types = [change.type, ...resources.map(({ type }) => type)];
    const hazards = this.catalogue.about(...types);
    typesSought.clear();
    const own = hazards.flatMap((hazard) =>
      resources.flatMap((each) => hazard.claims(each).map((claim) => this.contested(claim, each))),
    );
    const timeouts = hazards
      .flatMap((hazard) => resources.map((each) => hazard.timeoutsOf(each)[change.action]))
      .flatMap((duration) => millisecondsIn(duration ?? '') ?? []);
    const claimsByLane = this.byLane(own, via);
    return {
      claimsByLane,
      claimsWith: (planned) =>
        planned.length === 0
          ? claimsByLane
          : this.byLane([...own, ...planned.map((claim) => this.planned(claim))], via),
      needsPlan:
        own.some(({ contend }) => contend) ||
        hazards.some((hazard) => this.mayHold(hazard, change, resources)) ||
        typesSought.size > 0,
      timeoutMs: timeouts.length > 0 ? Math.max(...timeouts) : undefined,
      transientIn: (error) => this.transientIn(error, change, types),
    };
  }

  /** Whether a change may have to wait for another under a hazard. A delete waits in reverse. */
  private mayHold(
    hazard: Hazard,
    { action, type }: Change,
    resources: readonly Resource[],
  ): boolean {
    return hazard.orders.some((check) => {
      const waiting = check[action === 'delete' ? 'prerequisites' : 'dependents'];
      const isAboutAll = waiting.types.includes('*') && this.catalogue.isInScope(hazard, type);
      // Asking a selector also shows whether it looks for other resources, which only the plan has.
      const isSelected = (each: Resource) =>
        (action === 'delete' ? waiting.types.includes(each.type) : waiting.covers(each)) &&
        waiting.parentsOf(each).length > 0;
      return check.isDirected && (isAboutAll || resources.some(isSelected));
    });
  }

  /** An error quotes the resource's name, and a name such as `ServerBusy-alert` says nothing of it. */
  private transientIn(error: string, change: Change, types: readonly string[]): string | undefined {
    const find = (text: string) => this.catalogue.transientIn(text, ...types);
    const names = change.states.flatMap((state) => [...scalarsIn(state).values()]).filter(find);
    return find(names.reduce((text, name) => text.replaceAll(name, ''), error));
  }

  private byLane(needs: readonly Need[], via: Via): Claim[][] {
    const lanes = needs.some(({ isPerProcess }) => isPerProcess) ? this.lanes : 1;
    return Array.from({ length: lanes }, (_, lane) =>
      needs.map(({ lock, parent: { key, name, realm }, capacity, rule, side, isPerProcess }) => ({
        key: digest(isPerProcess ? `${lock} ${key} ${via.id} ${lane}` : `${lock} ${key}`),
        parent: { key: `${key} ${realm.join(' ')}`, name: isSymbolic(name) ? '' : name },
        ...{ realm, capacity, rule, side, isPerProcess },
      })),
    );
  }

  /** What the plan does not know is spelled alike in another apply, where it means something else. */
  private planned(claim: HazardClaim): Need {
    const { key, realm } = claim.parent;
    const parent = {
      ...claim.parent,
      key: isSymbolic(key) ? `${key} ${this.run}` : key,
      realm: realm.map((part) => (isSymbolic(part) ? ANY_REALM : part)),
    };
    return { ...claim, parent };
  }

  /** One for each state: an update may take a resource from one parent to another. */
  private inventoriesOf(
    change: Change,
    { id, settings }: Via,
    typesSought: Set<string>,
  ): Inventory[] {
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
    return change.states.map((state) =>
      inventoryOf({ ...resource, state }, this.providerVersions, typesSought),
    );
  }

  /**
   * Members that do not contend still hold their parent, as one side: a later member may turn out
   * to contend with them, and what another apply does is unknown.
   */
  private contested(claim: HazardClaim, resource: Resource): Need {
    const key = `${claim.lock} ${claim.parent.key}`;
    const members = this.members.get(key) ?? new Map<string, Resource>();
    if (!claim.contend || members === 'contend') return claim;
    const doContend = claim.contend([...members.set(resource.address, resource).values()]);
    this.members.set(key, doContend ? 'contend' : members);
    return doContend ? claim : { ...claim, side: this.run };
  }
}

function digest(text: string): string {
  return createHash('sha256').update(text).digest('base64url');
}
