// A sample of what `npm run soak -- gate` runs in full.
import { runFaults } from '../../soak/faults';
import { describeWithTools } from './site';

describeWithTools('faults at random calls', () => {
  test('lose no more than the calls that are open, and the next apply converges', async () => {
    expect(await runFaults({ seed: 1, rounds: 1 })).toEqual([]);
  });
});
