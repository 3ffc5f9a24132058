// A sample of what `npm run soak` runs in full.
import { runCases } from '../soak/run';
import { change, randomSequences, resumed } from '../soak/scenarios';
import { endpoints, pools } from '../soak/subjects';
import { casesOf } from '../soak/suites';
import { describeEachEngine } from '../support/e2e';

const swaps = casesOf(
  endpoints,
  ['-+_', '-=+', '+!-', '-~+'].map((fates) => change(fates)),
);
const SAMPLE = [
  ...swaps,
  ...casesOf(endpoints, randomSequences('', { seed: 1, count: 3, length: 3 })),
  ...casesOf(pools, [
    change('-+!', 'abc'),
    change('!!~', 'abc'),
    change('+-_', 'b'),
    resumed(change('-+_', 'abc'), 0),
  ]),
];

describeEachEngine('later changes', (engine) => {
  test('never overlap, cycle or touch a bystander', async () => {
    const verdicts = (
      await runCases(SAMPLE, { engine, contender: 'library', duration: 400 })
    ).flat();
    expect(verdicts.filter(({ faults }) => faults.length > 0)).toEqual([]);
    expect(verdicts).toHaveLength(SAMPLE.flatMap(({ scenario }) => scenario).length);
  });

  test('control: a plain sorted chain overlaps', async () => {
    const verdicts = await runCases(swaps, { engine, contender: 'sorted chain', duration: 1_500 });
    expect(verdicts.flat().flatMap(({ faults }) => faults)).toContain('overlap');
  });
});
