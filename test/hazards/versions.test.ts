import { versionsOf } from '../../lib/cli/catalogue';
import { type Rule, takesTurns } from '../../lib/hazards/rule';
import { picksVersionIn } from '../../lib/hazards/versions';

describe('against 4.39.0 up to but excluding 4.68.0, init picks a version', () => {
  const range = { from: '4.39.0', before: '4.68.0' };

  test.each([
    '4.39.0',
    '= 4.67.9',
    'v4.55.0',
    '~> 4.67.1',
    '<= 4.39.0',
    '< 4.68.0',
    '>= 3.0, < 4.50',
    '~> 4.0, 4.41.0',
    '<= 4.68.0, != 4.68.0',
  ])('within it for %s', (constraints) => expect(picksVersionIn(constraints, range)).toBe(true));

  test.each([
    undefined,
    '4.68.0',
    '4.38.9',
    '4.100.0',
    '4.4.0',
    '~> 3.116',
    '~> 4.38.0',
    '~> 4.0',
    '~> 4.40',
    '< 4.39.0',
    '>= 4.40',
  ])('outside it for %s', (constraints) => expect(picksVersionIn(constraints, range)).toBe(false));
});

test('with no upper bound, init picks a version that has every change', () => {
  expect(picksVersionIn(undefined, { from: '5.0.0' })).toBe(true);
  expect(picksVersionIn('>= 3.0', { from: '5.0.0' })).toBe(true);
  expect(picksVersionIn('~> 4', { from: '5.0.0' })).toBe(false);
});

test.each([
  [[{ before: '4.68.0' }, { from: '4.68.0' }], undefined],
  [[{ from: '5.0.0' }, undefined], undefined],
  [[{ from: '5.0.0' }, { from: '3.49.0', before: '5.0.0' }], 'from 3.49.0'],
  [[{ before: '4.41.0' }, { before: '4.9.0' }], 'before 4.41.0'],
  [
    [{ from: '4.39.0' }, { from: '3.104.0', before: '4.6.0' }],
    'from 3.104.0, before 4.6.0; from 4.39.0',
  ],
])('checks for %j are described as %j', (ranges, description) => {
  const checks = ranges.map((versions) => takesTurns({ members: {}, versions }));
  expect(versionsOf({ checks } as Rule)).toBe(description);
});
