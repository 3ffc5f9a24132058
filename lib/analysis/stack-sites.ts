// What stacks show of a parent that they name, and when that proves that they mean different ones.
import type { Match } from '../hazards/parents';
import { ANY_REALM, type Identity, type SignIn } from '../hazards/provider';
import { isDoubtful, isSymbolic } from '../terraform/symbols';

/** One stack's view of the parent. A stack with two provider configurations may have two. */
export interface Site extends SignIn {
  readonly id: string;
  readonly stack: string;
  readonly realm: readonly string[];
  readonly creates: boolean;
  /** The children that it declares in the parent, of those whose names another stack uses too. */
  readonly declares: readonly object[];
}

/** @param identity that of a rule with parents of its own, which no provider's settings bear on */
export function siteOf(
  { resource, parent }: Match,
  identity: Identity | undefined,
  roles: Pick<Site, 'creates' | 'declares'>,
): Site {
  const { name: stack, providers } = resource.inventory;
  const { realm } = (identity ?? providers).parentOf(parent, resource);
  const { bounds = [], client } = (identity ? undefined : providers.signInOf?.(resource)) ?? {};
  return { ...roles, id: [stack, ...realm, ...bounds].join(' '), stack, realm, bounds, client };
}

/** Equal for sites that are surely in one realm. Nothing if part of it is left to the environment. */
export function realmOf({ realm }: Site): string | undefined {
  return realm.includes(ANY_REALM) ? undefined : realm.join(' ');
}

/** The parts of its realm that come from a variable or the like. */
export function inputsOf({ realm }: Site): string {
  return realm.filter((part) => isSymbolic(part) && !isDoubtful(part)).join(' ');
}

type Parts = SignIn['bounds'];

/** Sites that are taken to have one parent, and all that they show of it. */
export class Family {
  readonly sites: Site[] = [];
  creator?: string;
  private realm: Parts = [];
  private bounds: Parts = [];
  /** Set once a site states its whole realm. */
  private statedRealm?: string;
  private readonly declarers = new Map<object, string>();

  constructor(sites: readonly Site[]) {
    this.add(sites);
  }

  add(sites: readonly Site[]): void {
    for (const site of sites) {
      const stated = site.realm.map((part) =>
        part === ANY_REALM || isSymbolic(part) ? undefined : part,
      );
      this.sites.push(site);
      this.realm = filled(this.realm, stated);
      this.bounds = filled(this.bounds, site.bounds);
      if (!stated.includes(undefined)) this.statedRealm ??= realmOf(site);
      if (site.creates) this.creator ??= site.stack;
      for (const child of site.declares) this.declarers.set(child, site.stack);
    }
  }

  isApartFrom(other: Family): boolean {
    return this.liesElsewhereThan(other) || this.createsSameAs(other);
  }

  /** Whether their providers or IDs state different places. */
  liesElsewhereThan(other: Family): boolean {
    if (this.statesRealmOf(other)) return false;
    return differ(this.realm, other.realm) || differ(this.bounds, other.bounds);
  }

  /** Two stacks cannot both create one thing: neither the parent, nor a child of one name in it. */
  private createsSameAs(other: Family): boolean {
    if (differ([this.creator], [other.creator])) return true;
    if (this.statesRealmOf(other)) return false;
    if (this.declarers.size > other.declarers.size) return other.createsSameAs(this);
    return [...this.declarers].some(([child, stack]) =>
      differ([stack], [other.declarers.get(child)]),
    );
  }

  private statesRealmOf({ statedRealm }: Family): boolean {
    return statedRealm !== undefined && statedRealm === this.statedRealm;
  }
}

function filled(known: Parts, more: Parts): Parts {
  return known.length === 0 ? more : known.map((part, at) => part ?? more[at]);
}

function differ(one: Parts, other: Parts): boolean {
  return one.some((part, at) => part !== undefined && part !== (other[at] ?? part));
}
