import { statSync } from 'node:fs';
import { UNSTATED } from '../../gate/locks/claim';
import type { Place } from '../../gate/locks/entry';
import { describeOwner } from '../../gate/locks/owner';
import { findSettings } from '../../sources/settings';
import { formatDuration } from '../../terraform/durations';
import { InputError } from '../../terraform/input-error';
import { printable } from '../terminal';
import { type Command, EXIT, oneOf } from './command';

export const status: Command = {
  usage: 'status [DIR]',
  summary: 'Show which applies hold a turn, and which wait for one',
  details: `It reads the store that SAFE_ORDER_LOCKS names, or "locks" in the safe-order.json of DIR.
With neither, it shows your applies on this machine. It changes nothing.

Options:
  --format text|json   the default is text`,
  options: ['format'],
  async run(folder = '.', { format = 'text' }, terminal) {
    const isJson = oneOf('format', format, ['text', 'json']) === 'json';
    if (!statSync(folder, { throwIfNoEntry: false })?.isDirectory())
      throw new InputError(`${folder} is not a folder. Name a root module, or leave it out.`);
    const { readStore } = await import('../../gate/locks/open.js');
    const { store, places } = await readStore(process.env, findSettings(folder));
    const queues = queuesOf(places);
    terminal.out(isJson ? asJson(store, queues) : asText(store, queues));
    return EXIT.clean;
  },
};

/** The tickets for one parent under one rule. Parents are numbered, since the store has no names. */
interface Queue {
  readonly rule: string;
  /** Null for those that their applies keep from the store. They may be any parent of the rule. */
  readonly parent: number | null;
  readonly places: Set<Place>;
}

function queuesOf(places: readonly Place[]): Queue[] {
  const queues = new Map<string, Queue>();
  for (const place of places) {
    for (const { lock, key, rule } of place.ticket.holds) {
      const parent = key === UNSTATED ? null : queues.size + 1;
      const queue = queues.get(`${lock} ${key}`) ?? { rule, parent, places: new Set() };
      queues.set(`${lock} ${key}`, queue);
      queue.places.add(place);
    }
  }
  return [...queues.values()];
}

function asText(store: string | undefined, queues: readonly Queue[]): string {
  const where = store ? `in ${store}` : 'on this machine';
  const lines = queues.flatMap(({ rule, parent, places }) => [
    '',
    `${rule}, ${parent === null ? 'any parent (its name may be sensitive)' : `parent ${parent}`}`,
    ...Array.from(places, ({ owner, ticket: { state, since, change } }) => {
      const time = formatDuration(Math.max(0, Date.now() - since));
      return `  ${state} for ${time}: ${change} in ${describeOwner(owner)}`;
    }),
  ]);
  const title =
    queues.length > 0 ? `Turns ${where}:` : `No apply holds or waits for a turn ${where}.`;
  return [title, ...lines].map((line) => `${printable(line)}\n`).join('');
}

function asJson(store: string | undefined, queues: readonly Queue[]): string {
  const described = queues.map(({ rule, parent, places }) => ({
    rule,
    parent,
    changes: Array.from(places, ({ owner: { folder, host, pid, job }, ticket }) => {
      const { state, since, change } = ticket;
      return { state, since: new Date(since), change, folder, host, pid, job };
    }),
  }));
  return `${JSON.stringify({ store: store ?? null, queues: described }, null, 2)}\n`;
}
