// promises/anchors*.json hold what each release made of these inputs. They are never
// recorded again: users have these addresses and triggers in their state.
import pinned from '../../promises/anchors.json';
import pinnedLater from '../../promises/anchors-dacddd4.json';
import { propose } from '../../lib/repair/propose';
import { builtInRules, constructRules } from '../../lib/providers';
import { ID_FORMATS } from '../../lib/providers/azure/id-formats';
import { FORMATTED_TYPES } from '../../lib/repair/format-1/identity';
import { digest } from '../../lib/terraform/symbols';
import { inventoryOf } from '../providers/review';

function anchorsOf(document, id: string) {
  const rules = builtInRules.filter((rule) => rule.id === id);
  const options = rules.some((rule) => constructRules.includes(rule)) ? { isEnforced: () => true } : {};
  const { anchors, waits } = propose(inventoryOf(document), rules, options);
  const tied = new Set(waits.flatMap(({ resource, waitsFor }) => [resource, waitsFor]));
  expect(anchors.filter(({ address }) => !tied.has(address))).toEqual([]);
  return Object.fromEntries(anchors.map(({ address, value }) => [address, value.members]));
}

test.each([...pinned.queues, ...pinnedLater.queues])('$rule keeps its anchor for $title', ({ rule, document, anchors }) => {
  expect(anchorsOf(document, rule)).toEqual(anchors);
});

test.each(pinned.spellings)('spelling %# of a parent keeps its anchor', ({ resource, anchors }) => {
  const { surroundings } = pinned;
  const document = { ...surroundings, resource: { ...surroundings.resource, ...resource } };
  expect(anchorsOf(document, 'kusto-cluster-writes')).toEqual(anchors);
});

test('the formats of the IDs that name anchors stay as they are', () => {
  expect(digest(JSON.stringify([...FORMATTED_TYPES].map((type) => ID_FORMATS[type])))).toBe('c328a1e0');
});
