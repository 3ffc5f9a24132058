import { instanceSuffix } from '../addresses';
import { evaluate } from '../evaluation/evaluate';
import { elementAt } from '../evaluation/operators';
import { type Scope, withNames } from '../evaluation/scope';
import { attempt } from '../evaluation/unknowns';
import type { Body } from '../syntax/tree';
import { isTuple, spellingOf, type Value } from '../values';
import { argumentOf, hasMember, memberOf } from './bodies';
import type { ProviderUse } from './calls';
import type { ModuleInstance } from './module-instance';

/** The provider configuration that serves a resource or, where OpenTofu repeats it, one instance of it. */
export class ProviderInstance {
  readonly address: string;
  private readonly owner: ModuleInstance;
  private readonly body?: Body;
  private readonly key?: Value;

  /** @param scope is that of the resource's arguments */
  constructor(module: ModuleInstance, { address, home, key }: ProviderUse, scope: Scope) {
    this.owner = module.enclosing(home);
    this.body = home.declarations.get(address)?.body;
    this.key =
      key && evaluate(key.expression, key.call ? module.enclosing(key.call).callScope : scope);
    this.address = home.prefix + address + instanceSuffix(spellingOf(this.key));
  }

  setting(name: string): Value | undefined {
    const { body, owner, address } = this;
    if (!body || !hasMember(body, name)) return undefined;
    const compute = () => memberOf(body, name, this.scopeIn(body)) ?? null;
    return owner.values.get(`${address} ${name}`, compute) ?? undefined;
  }

  private scopeIn(body: Body): Scope {
    const { key, owner } = this;
    if (key === undefined) return owner;
    const all = argumentOf(body, 'for_each', owner) ?? null;
    const value = isTuple(all) ? key : (attempt(() => elementAt(all, key)) ?? null);
    return withNames(owner, new Map([['each', new Map(Object.entries({ key, value }))]]));
  }
}
