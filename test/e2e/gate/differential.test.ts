// SAFE_ORDER_SEEDS=200 runs more estates.
import { describeE2e, describeEachEngine } from '../../support/e2e';
import { runTrial } from '../../support/gate/differential/trial';

const SEEDS = Number(process.env.SAFE_ORDER_SEEDS ?? 3);

describeEachEngine('the gate is never worse than the plain engine', (engine) => {
  const first = engine === 'tofu' ? 1001 : 1;
  test.each(Array.from({ length: SEEDS }, (_, at) => first + at))('on estate %i', async (seed) => {
    expect(await runTrial({ seed, engine })).toEqual([]);
  });

  // A killed OpenTofu loses all of its last 20 seconds, with or without the gate.
  const cut = engine === 'tofu' ? 'two interrupts' : 'kill';
  test(`on instant changes, after ${cut}`, async () => {
    expect(await runTrial({ seed: first, engine, cut, features: ['long queue'] })).toEqual([]);
  });
});

describeE2e('the comparison notices', () => {
  test('a lifted -parallelism, and providers that miss the environment of a wrapper', async () => {
    const naive = (items) => {
      items.workspace.gated = false;
      items.wrapEngine('exec "$ENGINE" "$@"');
      return { args: ['-parallelism=1000'] };
    };
    const problems = await runTrial({ seed: 1, features: ['provisioners', 'wrapper'] }, naive);
    expect(problems).toEqual([
      expect.stringMatching(/^it wrote what the plain engine does not: default\//),
      expect.stringMatching(/^it reported success with work undone/),
      expect.stringMatching(/^\d+ ran at once/),
    ]);
  });
});
