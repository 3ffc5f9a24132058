import { ANY_REALM } from '../../hazards/provider';

/** A change's hold on one parent under one rule. */
export interface Hold {
  /** A digest, since a parent's name may be secret. */
  readonly key: string;
  /** Equal keys are different parents if a part of this is stated for both, and differs. */
  readonly realm: readonly string[];
  /** Holders that name the same side do not hinder each other. */
  readonly side?: string;
}

export interface Claim extends Hold {
  /** How many operations the parent accepts at once. */
  readonly capacity: number;
  readonly rule: string;
  /** It stands for a lock within one provider process, which no other apply shares. */
  readonly isPerProcess?: boolean;
  /** The parent whatever the rule, and its name for people. */
  readonly parent: { readonly key: string; readonly name: string };
}

export function hinders(held: Hold, wanted: Hold): boolean {
  const isAlly = held.side !== undefined && held.side === wanted.side;
  return held.key === wanted.key && !areApart(held.realm, wanted.realm) && !isAlly;
}

/** Whether some part of two realms is stated for both, and differs. */
export function areApart(realm: readonly string[], otherRealm: readonly string[]): boolean {
  return realm.some((part, at) => {
    const other = otherRealm[at] ?? ANY_REALM;
    return part !== other && part !== ANY_REALM && other !== ANY_REALM;
  });
}
