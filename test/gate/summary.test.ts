import { summaryOf } from '../../lib/gate/summary';

const MINUTE = 60_000;
/** Three changes on one parent that arrive together, and take seven minutes each. */
const queueOf = (type, takesTurns) =>
  [0, 1, 2].map((at) => {
    const start = takesTurns ? at * 7 * MINUTE : 0;
    const spans = [
      { kind: 'waited', start: 0, end: start },
      { kind: 'succeeded', start, end: start + 7 * MINUTE },
    ];
    const claim = { parent: { key: 'subnet' } };
    return {
      label: `create ${type}.p[${at}]`,
      change: { type },
      claim,
      spans,
      hasWaited: start > 0,
      retries: 0,
    };
  }) as never;

test('the summary names the longest wait, and what node pools lost by taking turns', () => {
  const pool = 'azurerm_kubernetes_cluster_node_pool';
  expect(summaryOf(queueOf(pool, true))).toEqual([
    `3 changes, 2 waited for a turn, 0 retries. The longest wait was 14m, to create ${pool}.p[2].`,
    expect.stringMatching(/^Node pools ended 14m later .* "lanes": 3 /),
  ]);
  expect(summaryOf(queueOf(pool, false))).toHaveLength(1);
  expect(summaryOf(queueOf('azurerm_subnet', true))).toHaveLength(1);
});
