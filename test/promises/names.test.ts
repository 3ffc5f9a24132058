// Suppressions and anchors are named after rules' IDs, and applies of different releases exclude each
// other by the names of locks. Both lists only grow.
import { readFileSync } from 'node:fs';
import { appRules, structuralRules } from '../../lib/hazards/structural-rules';
import { catalogue } from '../../lib/providers';

const pinned = (name: string) => readFileSync(`promises/${name}.txt`, 'utf8').trim().split('\n');
const apart = catalogue.hazards
  .flatMap(({ orders }) => orders)
  .filter(({ firmness }) => firmness === 'either-way');

test('no released ID is gone, and none is taken twice', () => {
  const ids = [...catalogue.rules, ...structuralRules, ...appRules].map(({ id }) => id);
  expect(new Set(ids).size).toBe(ids.length);
  expect(pinned('rule-ids').filter((id) => !ids.includes(id))).toEqual([]);
});

test('no released lock has lost its name', () => {
  const checks = [...catalogue.hazards.flatMap(({ queues }) => queues), ...apart];
  const names = checks.map(({ lockName }) => lockName);
  expect(pinned('lock-names').filter((name) => !names.includes(name))).toEqual([]);
});

test('checks that share a lock keep the same sides apart', () => {
  const sidesOf = ({ dependents, prerequisites }) => [dependents.types, prerequisites.types];
  const clashes = apart.filter((check) =>
    apart.some(
      (other) =>
        other.lockName === check.lockName &&
        JSON.stringify(other.versions) === JSON.stringify(check.versions) &&
        String(sidesOf(other)) !== String(sidesOf(check)),
    ),
  );
  expect(clashes.map(({ lockName }) => lockName)).toEqual([]);
});
