// With few slots, what holds up the most goes first.
import { estateOfJson } from '../../support/estates';
import { simulate } from '../simulation';

const resource = {
  x_filler: { each: { count: 4 } },
  x_member: { each: { count: 3, parent: 'one' } },
  x_network: { main: {} },
  x_service: { web: { name: 'web', depends_on: ['x_network.main'] } },
  x_router: { web: { service: 'web' } },
};
const rules = [
  { takesTurns: { x_member: ['parent'] } },
  { mustFollow: { dependents: { x_router: ['service'] }, prerequisites: { x_service: ['name'] } } },
];

async function typesInOrder(rules) {
  const spans = await simulate(estateOfJson({ resource }), {
    slots: 1,
    settings: { rules },
    arrival: ({ type }) => Number(type !== 'x_filler'),
    finish: () => 0,
  });
  return [...spans.keys()].map((address) => /x_(\w+)/.exec(address)[1]);
}

test('a queue and a chain of prerequisites overtake work that holds up nothing', async () => {
  // The first filler finds the slot free.
  expect((await typesInOrder(rules)).slice(0, 5)).toEqual([
    'filler',
    'member',
    'network',
    'member',
    'service',
  ]);
  // With no rule, only the user's own order tells what is urgent.
  expect((await typesInOrder([])).slice(0, 5)).toEqual([
    'filler',
    'network',
    'filler',
    'filler',
    'filler',
  ]);
});
