import { randomUUID } from 'node:crypto';
import type { Catalogue } from '../../hazards/catalogue';
import type { Claim as HazardClaim, Hazard } from '../../hazards/hazard';
import type { Resource } from '../../hazards/resource';
import { providers } from '../../providers';
import { AZAPI_TIMEOUTS, hasAzapiTimeouts } from '../../providers/azure/azapi/timeouts';
import { laneAlias } from '../../providers/azure/rules/aks-node-pools';
import { existsOnlyInState } from '../../providers/sending-again';
import { providerNameOf } from '../../terraform/addresses';
import { millisecondsIn } from '../../terraform/durations';
import { isSymbolic } from '../../terraform/symbols';
import type { Attributes, Change } from '../plugin/messages';
import { type Claim, UNSTATED } from '../locks/claim';
import type { Declared } from './declared';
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
  /** The claims that it would have with these states, and nothing in its provider block. */
  readonly claimsFrom: (states: readonly Attributes[]) => readonly Claim[];
  /** Whether a rule says more of it once the plan is known. */
  readonly needsPlan: boolean;
  /** The timeout that it needs, unless the user has chosen one. */
  readonly timeoutMs?: number;
  /** Those of its `timeouts` block, if that is where its provider is known to read them. */
  readonly timeoutArguments?: readonly string[];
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
    private readonly declared?: Declared,
  ) {}

  judge(change: Change, via: Via): Ruling {
    const typesSought = new Set<string>();
    const number = ++this.count;
    const resourcesWith = (states: readonly Attributes[], settings: Attributes) =>
      this.resourcesOf({ ...change, states }, { id: via.id, settings }, number, typesSought);
    const resources = resourcesWith(change.states, via.settings);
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
    // What goes with a deleted resource may have left the source too.
    const declared = change.action === 'delete' ? undefined : this.declared;
    return {
      claimsByLane,
      claimsWith: (planned) =>
        planned.length === 0 ? claimsByLane : this.byLane([...own, ...planned], via),
      claimsFrom: (states) => {
        const others = resourcesWith(states, new Map());
        const needs = hazards.flatMap((hazard) => others.flatMap((each) => hazard.claims(each)));
        return this.byLane(needs, via).flat();
      },
      needsPlan:
        own.some(({ contend }) => contend) ||
        hazards.some((hazard) => this.mayHold(hazard, change, resources, declared)) ||
        [...typesSought].some((type) => declared?.mayHave(type) ?? true),
      timeoutMs: timeouts.length > 0 ? Math.max(...timeouts) : undefined,
      timeoutArguments:
        providerNameOf(change.type) === 'azapi' && hasAzapiTimeouts(this.providerVersions)
          ? AZAPI_TIMEOUTS
          : undefined,
      transientIn: (error) => this.transientIn(error, change, types),
    };
  }

  /** Whether a change may have to wait for another under a hazard. A delete waits in reverse. */
  private mayHold(
    hazard: Hazard,
    { action, type }: Change,
    resources: readonly Resource[],
    declared?: Declared,
  ): boolean {
    return hazard.orders.some((check) => {
      const waiting = check[action === 'delete' ? 'prerequisites' : 'dependents'];
      // No delete shows by itself whether something else names its object.
      const isAboutAll =
        waiting.types.includes('*') &&
        (this.catalogue.isInScope(hazard, type) ||
          (action === 'delete' && !existsOnlyInState(type)));
      // Asking a selector also shows whether it looks for other resources, which only the plan has.
      const isSelected = (each: Resource) =>
        (action === 'delete' ? waiting.types.includes(each.type) : waiting.covers(each)) &&
        waiting.parentsOf(each).length > 0;
      const mayWait = check.isDirected && (declared?.mayHavePrerequisite(check, type) ?? true);
      return mayWait && (isAboutAll || resources.some(isSelected));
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
        key: isPerProcess ? `${key} ${via.id} ${lane}` : key,
        // What is not known yet is spelled alike in another apply, where it means something else.
        isLocal: isPerProcess === true || isSymbolic(key),
        realm: realm.map((part) => (isSymbolic(part) ? UNSTATED : part)),
        parent: { key: `${key} ${realm.join(' ')}`, name: isSymbolic(name) ? '' : name },
        ...{ lock, capacity, rule, side },
      })),
    );
  }

  /** For each state, since an update may change the parent: the resource, and any that it stands for. */
  private resourcesOf(
    change: Change,
    { id, settings }: Via,
    number: number,
    typesSought: Set<string>,
  ): Resource[] {
    const { type } = change;
    // Rules know a lane by its alias. No two changes are sure to get the same one.
    const alias = this.lanes > 1 ? laneAlias('gate', number) : id;
    const resource = {
      type,
      id: `${this.run}-${number}`,
      provider: `provider.${providerNameOf(type)}.${alias}`,
      settings,
    };
    return change.states.flatMap((state) => {
      const inventory = inventoryOf({ ...resource, state }, this.providerVersions, typesSought);
      return inventory.resources(type).flatMap((own) => {
        const equivalent = providers.equivalents?.[type]?.(own.instance)?.type;
        return [own, ...(equivalent === undefined ? [] : inventory.resources(equivalent))];
      });
    });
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
