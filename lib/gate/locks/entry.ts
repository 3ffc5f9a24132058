// What an apply tells the others through the store. Other versions read this form: only add to it.
import { createHash } from 'node:crypto';
import * as v from 'valibot';
import { InputError } from '../../terraform/input-error';
import { type Claim, type Hold, hinders, UNSTATED } from './claim';

const owner = v.object({
  id: v.string(),
  folder: v.string(),
  host: v.string(),
  pid: v.number(),
  job: v.optional(v.string()),
});

const ticket = v.object({
  /** Lower numbers are served first. */
  number: v.number(),
  state: v.picklist(['waiting', 'holding']),
  /** When it got this state, by its own machine's clock. Only for people. */
  since: v.number(),
  /** Its address, or its action and type. */
  change: v.string(),
  holds: v.array(
    v.object({
      lock: v.string(),
      key: v.string(),
      realm: v.array(v.string()),
      side: v.optional(v.string()),
      rule: v.string(),
    }),
  ),
});

const entry = v.object({ owner, tickets: v.array(ticket) });

/** Which apply it is, and where it runs. */
export type Owner = v.InferOutput<typeof owner>;
/** One change that holds its parents, or waits for them. */
export type Ticket = v.InferOutput<typeof ticket>;
export type Entry = v.InferOutput<typeof entry>;

export function parseEntry(text: string): Entry | undefined {
  if (text === '') return undefined;
  try {
    return v.parse(entry, JSON.parse(text));
  } catch {
    // To pass over it could give one parent two holders.
    throw new InputError(
      'The lock store has an entry that this version of safe-order cannot read. Upgrade to the version that the other applies run.',
    );
  }
}

/** The store gets names only as digests. */
export function publicHold(claim: Claim): Ticket['holds'][number] {
  const { lock, side, rule, disclosed: { key, realm } = claim } = claim;
  const digest = (part: string) =>
    part === UNSTATED ? part : createHash('sha256').update(`${lock} ${part}`).digest('base64url');
  return { lock, key: digest(key), realm: realm.map(digest), side, rule };
}

/** A ticket, with the apply that it belongs to. */
export interface Place {
  readonly owner: Owner;
  readonly ticket: Ticket;
}

export function placesIn({ owner, tickets }: Entry): Place[] {
  return tickets.map((ticket) => ({ owner, ticket }));
}

/** Holders first, then those who wait, in the order in which they will be served. */
export function inOrder(a: Place, b: Place): number {
  return (
    Number(a.ticket.state === 'waiting') - Number(b.ticket.state === 'waiting') ||
    a.ticket.number - b.ticket.number ||
    Number(a.owner.id > b.owner.id) - Number(a.owner.id < b.owner.id)
  );
}

export function competesFor({ ticket }: Place, wanted: Hold): boolean {
  return ticket.holds.some((held) => hinders(held, wanted));
}
