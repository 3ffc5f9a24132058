// Reads a rule off the requests of changes that have raced.
import { type Link, linksOf } from '../../providers/general/name-links';
import type { Delivery, Try } from './delivery';
import { type History, type Mention, mentionOf } from './history';

/** By type: the attributes that together name the parent. With none, all of the type share one. */
export type Members = ReadonlyMap<string, readonly string[]>;

/** Nobody's parent, however many share it. */
const NOISE =
  /^(id|region|location|description|comment|display_name)$|^(tags|labels)\.|(^|_)(type|kind)$/;
/** These hold too many unrelated types to show that two of them belong together. */
const CONTAINER = /^(resource_group_name|project(_id)?|namespace|zone|datacenter|account_id|name)$/;

/** The changes of the same provider that ran beside some of a change's tries. */
export function rivalsIn({ instance }: Delivery, tries: readonly Try[]): Delivery[] {
  const beside = new Set(tries.flatMap((each) => [...each.beside]));
  return [...beside].filter((other) => other.instance.pool === instance.pool);
}

/** The types that met on a parent when a change failed, and how each names it. */
export function sharedParent(
  failed: Delivery,
  rivals: readonly Delivery[],
  error: string,
  history: History,
): Members | undefined {
  const sharers = (attribute: string, value: string) =>
    rivals.filter((rival) =>
      rival.type === failed.type
        ? rival.arguments.get(attribute) === value
        : !CONTAINER.test(attribute) && namingAttribute(rival, attribute, value) !== undefined,
    );
  const family = history.ofType(failed.type);
  const candidates = [...failed.arguments]
    .filter(([attribute]) => !NOISE.test(attribute))
    .map(([attribute, value]) => ({
      attribute,
      value,
      sharers: sharers(attribute, value),
      score: likelihood(attribute, value, failed.type, error, family),
    }))
    .filter(({ sharers }) => sharers.length > 0)
    .sort((a, b) => b.score - a.score);

  const [best] = candidates;
  if (!best)
    return rivals.some(({ type }) => type === failed.type)
      ? new Map([[failed.type, []]])
      : undefined;
  const others = best.sharers.flatMap((rival) => {
    const attribute = namingAttribute(rival, best.attribute, best.value);
    return rival.type !== failed.type && attribute ? [[rival.type, [attribute]] as const] : [];
  });
  // As `database` and `schema` do, attributes that nothing tells apart name the parent together.
  const together = candidates.filter(
    ({ score, sharers }) =>
      score === best.score && best.sharers.every((each) => sharers.includes(each)),
  );
  const own = others.length > 0 ? [best] : together;
  return new Map<string, readonly string[]>([
    [failed.type, own.map(({ attribute }) => attribute).sort()],
    ...others,
  ]);
}

/** The change that a failed one had to wait for: one that it names, or on a delete one that names it. */
export function missedPrerequisite(
  failed: Delivery,
  history: History,
): (Mention & { readonly user: Delivery }) | undefined {
  const isDelete = failed.action === 'delete';
  return history
    .since(failed)
    .filter((other) => other.hasSucceeded && (other.action === 'delete') === isDelete)
    .flatMap((other) => {
      const [user, used] = isDelete ? [other, failed] : [failed, other];
      const mention = mentionOf(user, used);
      return mention ? [{ ...mention, user }] : [];
    })
    .sort((a, b) => fitOf(b) - fitOf(a))[0];
}

/** Things of several types often share a name. This is how likely it is that a mention means this one. */
function fitOf({ user, argument, other }: Mention & { readonly user: Delivery }): number {
  const stem = argument.replace(/(_(id|name|arn))?(ies|s)?$/, '');
  const isListed = ({ path, parentType }: Link) => path === argument && parentType === other.type;
  return weightOf([
    [4, !CONTAINER.test(argument)],
    [2, linksOf(user.type).some(isListed)],
    [1, other.type.includes(`_${stem}`)],
  ]);
}

function namingAttribute(rival: Delivery, attribute: string, value: string): string | undefined {
  const refersAlike = (own: string) =>
    own === attribute || (isReference(own) && isReference(attribute));
  return [...rival.arguments].find(([own, theirs]) => theirs === value && refersAlike(own))?.[0];
}

export const isReference = (attribute: string) => /_(id|name|arn)$/.test(attribute);

/** How much an attribute that siblings share looks like their parent. */
function likelihood(
  attribute: string,
  value: string,
  type: string,
  error: string,
  family: readonly Delivery[],
): number {
  const stem = attribute.replace(/_(id|name|arn)$/, '');
  return weightOf([
    // `token_id` in `consul_acl_token_policy_attachment`
    [4, type.includes(`_${stem}_`)],
    [3, family.some((other) => other.arguments.get(attribute) !== value)],
    [2, isReference(attribute) && !CONTAINER.test(attribute)],
    [2, value.length > 2 && error.includes(value)],
  ]);
}

function weightOf(signs: readonly [weight: number, holds: boolean][]): number {
  return signs.reduce((sum, [weight, holds]) => sum + (holds ? weight : 0), 0);
}
