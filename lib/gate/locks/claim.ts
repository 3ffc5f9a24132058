import { ANY_REALM } from '../../hazards/provider';

/** Stands for a parent, or a part of its realm, that is not stated. It may be any other. */
export const UNSTATED = ANY_REALM;

/** A change's hold on one parent under one rule. */
export interface Hold {
  /** The stable name of the rule's check. */
  readonly lock: string;
  /** The parent. */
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
  /** It means nothing to another apply, as with a lock within one provider process. */
  readonly isLocal?: boolean;
  /** The parent whatever the rule, and its name for people. */
  readonly parent: { readonly key: string; readonly name: string };
  /** What the lock store may learn, if that is less: whatever is sensitive is `UNSTATED` here. */
  readonly disclosed?: Pick<Hold, 'key' | 'realm'>;
}

export function hinders(held: Hold, wanted: Hold): boolean {
  const isAlly = held.side !== undefined && held.side === wanted.side;
  return (
    held.lock === wanted.lock &&
    !differ(held.key, wanted.key) &&
    !areApart(held.realm, wanted.realm) &&
    !isAlly
  );
}

/** Whether some part of two realms is stated for both, and differs. */
export function areApart(realm: readonly string[], otherRealm: readonly string[]): boolean {
  return realm.some((part, at) => differ(part, otherRealm[at]));
}

function differ(one: string, other = UNSTATED): boolean {
  return one !== other && one !== UNSTATED && other !== UNSTATED;
}
