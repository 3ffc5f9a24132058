import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describeEachEngine, peakConcurrency, testbed } from '../../support/e2e';
import { declareKustoReport } from '../../support/gate/kusto-report';

const CLUSTERS = ['east', 'west'];

describeEachEngine('the Kusto report through the gate', (engine) => {
  test('has no conflict in the first apply, a swap or the destroy; the plain engine has', async () => {
    const bed = await testbed({ engine, gated: true, duration: 600 });
    const { arm, workspace } = bed;
    const lockFile = () => readFileSync(join(workspace.dir, '.terraform.lock.hcl'), 'utf8');
    const lockBefore = lockFile();

    await declareKustoReport(bed, CLUSTERS, ['raw', 'logs', 'exports']);
    const { stderr, stdout } = await workspace.apply();
    expect(peakConcurrency(arm.operations())).toBe(2);
    expect(stdout).toContain('6 added');
    expect(stdout).not.toContain('safe-');
    expect(stderr).toMatch(
      /create module\.endpoint\["east-\w+"\]\S+ waits for create module\.endpoint\["east-\w+"\]\S+ on east \(kusto-cluster-writes\)/,
    );
    expect(stderr).toMatch(/6 changes, [2-4] waited for a turn, 0 retries/);

    await declareKustoReport(bed, CLUSTERS, ['raw', 'archive', 'audit']);
    await workspace.apply();
    await workspace.destroy();
    expect(arm.operations({ outcome: 'succeeded' })).toHaveLength(6 + 8 + 6);
    expect(arm.overlaps()).toEqual([]);
    expect(lockFile()).toBe(lockBefore);

    workspace.gated = false;
    expect((await workspace.tryApply()).flat).toContain('ServiceIsInMaintenance');
  });
});
