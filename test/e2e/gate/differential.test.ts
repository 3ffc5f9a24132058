// SAFE_ORDER_SEEDS=200 runs more estates.
import { describeE2e, describeEachEngine, describeOn } from '../../support/e2e';
import { runTrial } from '../../support/gate/differential/trial';

const SEEDS = Number(process.env.SAFE_ORDER_SEEDS ?? 3);

describeEachEngine('the gate is never worse than the plain engine', (engine) => {
  const first = engine === 'tofu' ? 1001 : 1;
  test.each(Array.from({ length: SEEDS }, (_, at) => first + at))('on estate %i', async (seed) => {
    expect(await runTrial({ seed, engine })).toEqual([]);
  });
});

// OpenTofu loses its last seconds of results to either cut, with or without the gate.
describeOn('terraform', 'an apply of instant changes loses no more than its slots', () => {
  test.each(['kill', 'two interrupts'] as const)('to %s', async (cut) => {
    expect(await runTrial({ seed: 1, engine: 'terraform', cut, features: ['long queue'] })).toEqual(
      [],
    );
  });
});

describeE2e('the comparison notices', () => {
  test('other credentials, a lifted -parallelism and a state that lacks items', async () => {
    const naive = (items) => {
      items.workspace.gated = false;
      items.wrapEngine('exec "$ENGINE" "$@"');
      return { args: ['-parallelism=1000', '-state-out=elsewhere'] };
    };
    const problems = await runTrial({ seed: 1, features: ['provisioners', 'wrapper'] }, naive);
    expect(problems).toEqual([
      expect.stringMatching(/^it wrote what the plain engine does not: default\//),
      expect.stringMatching(/^it reported success with work undone/),
      expect.stringMatching(/^\d+ ran at once/),
      expect.stringMatching(/^\d+ items are missing from the state/),
    ]);
  });
});
