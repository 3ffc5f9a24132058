import { KustoDatabase } from '@cdktf/provider-azurerm/lib/kusto-database';
import { OperationQueue } from 'cdktf-safe-order';
import { describeE2e, LOCATION, peakConcurrency, seedKustoCluster, testbed } from '../support/e2e';

describeE2e('OperationQueue', () => {
  test.each([
    ['a concurrency of 2 holds when members are added and swapped', 2],
    ['control: without a queue, more run at once', undefined],
  ])('%s', async (_, concurrency) => {
    const { arm, workspace } = await testbed({ duration: 1_500 });
    const { name: clusterName, resourceGroupName } = seedKustoCluster(arm, 'logs');
    for (const names of ['abcd', 'cdef']) {
      workspace.synth((stack) => {
        const place = { clusterName, resourceGroupName, location: LOCATION };
        const members = [...names].map(
          (name) => new KustoDatabase(stack, name, { ...place, name }),
        );
        if (concurrency) OperationQueue.of(stack, 'databases', { concurrency }).add(...members);
      });
      await workspace.apply();
    }
    expect(arm.operations()).toHaveLength(8);
    expect(Math.min(peakConcurrency(arm.operations()), 3)).toBe(concurrency ?? 3);
  });
});
