// What a shared lock store may learn of a change's parents. Even a digest lets a reader confirm a
// guess, so what comes of a sensitive value is left out. The change then takes turns with all that
// its parent might be, which also holds where another apply does not think that value sensitive.
import { isMap, isTuple, spellingOf, type Value } from '../../terraform/values';
import { type Claim, UNSTATED } from '../locks/claim';
import type { KnownPlan } from '../plan/known-plan';
import type { Attributes, Change } from '../plugin/messages';
import type { Ruling } from './rulebook';

type Secrecy = Pick<KnownPlan, 'candidatesFor' | 'holdsSecret' | 'conceal' | 'isPublic'>;

/** Returns a function that gives a claim of this change its `disclosed`. */
export function discloserFor(
  { change, ruling }: { readonly change: Change; readonly ruling: Ruling },
  given: Secrecy | undefined,
): (claim: Claim) => Claim {
  // Only the plan of this very change tells what is sensitive in it.
  const plan = given?.candidatesFor(change).length ? given : undefined;
  // A part that comes out the same without the sensitive values says nothing about them.
  const harmless = plan
    ? ruling.claimsFrom(change.states.map((each) => concealed(each, plan)))
    : [];
  const [own = []] = ruling.claimsByLane;

  return (claim) => {
    const isAmong = (claims: readonly Claim[]) => claims.some(({ key }) => key === claim.key);
    // A parent that was found through another resource is judged by its text.
    const isPublic = isAmong(own)
      ? isAmong(harmless)
      : [claim.key, claim.parent.name].every((text) => plan?.isPublic(text));
    const realm = claim.realm.map((part, at) =>
      harmless.some((each) => each.realm[at] === part) ? part : UNSTATED,
    );
    return { ...claim, disclosed: { key: isPublic ? claim.key : UNSTATED, realm } };
  };
}

function concealed(attributes: Attributes, plan: Secrecy): Attributes {
  const conceal = (value: Value): Value => {
    if (isTuple(value)) return value.map(conceal);
    if (isMap(value)) return concealed(value, plan);
    const text = spellingOf(value) ?? '';
    if (!plan.holdsSecret(text)) return value;
    // The rest of an ID stays, if only its subscription is sensitive.
    const rest = plan.conceal(text);
    return rest === text ? null : rest;
  };
  return new Map(Array.from(attributes, ([name, value]) => [name, conceal(value)]));
}
