// SAFE_ORDER_SEEDS=200 runs more estates.
import { describeE2e, describeEachEngine, describeOn } from '../../support/e2e';
import { runTrial } from '../../support/gate/differential/trial';

const SEEDS = Number(process.env.SAFE_ORDER_SEEDS ?? 3);

function lifted({ workspace }) {
  workspace.gated = false;
  return { args: ['-parallelism=1000'] };
}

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

  test('unless -parallelism is lifted', async () => {
    const trial = { seed: 1, engine: 'terraform', cut: 'kill', features: [] } as const;
    const problems = await runTrial(trial, lifted);
    expect(problems).toContainEqual(expect.stringMatching(/^\d+ items are missing from the state/));
  });
});

describeE2e('the comparison notices', () => {
  test('a lifted -parallelism, and providers that miss the environment of a wrapper', async () => {
    const naive = (items) => {
      items.wrapEngine('exec "$ENGINE" "$@"');
      return lifted(items);
    };
    const problems = await runTrial({ seed: 1, features: ['provisioners', 'wrapper'] }, naive);
    expect(problems).toEqual([
      expect.stringMatching(/^it wrote what the plain engine does not: default\//),
      expect.stringMatching(/^it reported success with work undone/),
      expect.stringMatching(/^\d+ ran at once/),
    ]);
  });
});
