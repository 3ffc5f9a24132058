import { ID_FORMATS } from './id-formats';
import { property } from '../../terraform/json';
import { memoized } from '../../terraform/memoized';
import { doubtfulSymbol, isDoubtful, isSymbolic } from '../../terraform/symbols';

/** Stands for a subscription that the configuration leaves to the environment. */
export const ANY_SUBSCRIPTION = '*';

/** Each format is split into literal text and, at the odd positions, argument names. */
const formatsOf = memoized((type: string) =>
  [property(ID_FORMATS, type) ?? []].flat().map((format) => format.split(/[{}]/)),
);

/**
 * Builds the ID of a `type` from its arguments, so that a reference, a literal ID and a name with a
 * resource group come out the same. Returns nothing if the type or an argument is unknown.
 */
export function formatId(
  type: string,
  argument: (name: string) => string | undefined,
): string | undefined {
  for (const format of formatsOf(type)) {
    const pieces = format.map((piece, index) => (index % 2 === 0 ? piece : argument(piece)));
    if (!pieces.includes(undefined)) return pieces.join('');
  }
  return undefined;
}

/**
 * The ID of the top-level resource that encloses another: `enclosingId(subnetId, 'virtualNetworks')`.
 * For an ID that is unknown before the apply, the answer is a doubtful symbol.
 */
export function enclosingId(id: string | undefined, collection: string): string | undefined {
  if (id === undefined) return undefined;
  const segments = id.split('/');
  const wanted = collection.toLowerCase();
  const index = segments.findIndex(
    (segment, at) => at % 2 === 1 && segment.toLowerCase() === wanted,
  );
  if (index >= 0) return segments.slice(0, index + 2).join('/');
  if (!isSymbolic(id)) return undefined;

  // In `${var.network_id}/subnets/nodes`, the variable is the network.
  const [head = '', next] = segments;
  if (next !== undefined && isSymbolic(head) && !/\/providers\//i.test(id)) return head;
  return isDoubtful(id) ? id : doubtfulSymbol('', `${wanted} of ${id.toLowerCase()}`);
}

/** The same for a resource type, whose ID format gives the collection. */
export function enclosingOfType(id: string, type: string): string | undefined {
  const collection = [ID_FORMATS[type]].flat()[0]?.split('/').at(-2);
  if (collection === undefined) throw new Error(`The format of the ID of ${type} is not known.`);
  return enclosingId(id, collection);
}

/** An ID and every scope above it, up to its subscription. */
export function scopesOf(id: string): string[] {
  const segments = id.replace(/\/$/, '').split('/');
  const scopes = segments[0] === '' ? [] : [`/subscriptions/${ANY_SUBSCRIPTION}`];
  for (let length = segments[0] === '' ? 3 : 1; length <= segments.length; length += 2) {
    const isNamespace = segments[length - 2]?.toLowerCase() === 'providers';
    if (!isNamespace) scopes.push(segments.slice(0, length).join('/'));
  }
  return scopes;
}

/** The last segment of an ID. */
export function nameIn(id: string): string {
  return id.slice(id.lastIndexOf('/') + 1);
}

const SUBSCRIPTION = /\/subscriptions\/([^/]+)/gi;

export function subscriptionIn(id: string): string {
  SUBSCRIPTION.lastIndex = 0;
  return SUBSCRIPTION.exec(id)?.[1]?.toLowerCase() ?? ANY_SUBSCRIPTION;
}

/** The form in which IDs are compared: any letter case, any subscription, no trailing slash. */
export function comparableId(id: string): string {
  const comparable = id.replace(SUBSCRIPTION, `/subscriptions/${ANY_SUBSCRIPTION}`).toLowerCase();
  return comparable.endsWith('/') ? comparable.slice(0, -1) : comparable;
}

/** The name that a DNS record answers to, without the final dot. */
export function hostOf(name: string | undefined, zone: string | undefined): string | undefined {
  return name === '@' ? zone : name && zone && `${name}.${zone}`;
}
