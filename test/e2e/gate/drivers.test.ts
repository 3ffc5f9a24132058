// The gate under the programs that people run their engine with.
import { readFileSync, writeFileSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { CdktfProject } from '../../support/cdktf-cli';
import { kustoClusterId, runProcess, seedKustoCluster, testbed } from '../../support/e2e';
import { kustoReport } from '../../support/gate/kusto-report';
import { installGate } from '../../support/gate/program';
import { until } from '../../support/gate/running';
import { gateTools } from '../../support/gate/tools';
import { describeWithTools } from './site';

function removeEndpoints({ store }) {
  for (const { id } of store.list(`${kustoClusterId('east')}/managedPrivateEndpoints`))
    store.delete(id);
}

describeWithTools('the gate', () => {
  test('orders a TerraformIterator under cdktf deploy; the plain engine does not', async () => {
    const { arm, workspace } = await testbed({ duration: 700 });
    const { name, executable } = workspace.engine;
    const deploy = async (program) => {
      const project = new CdktfProject(join(__dirname, 'iterator-app.ts'), name, {
        ...workspace.env,
        PATH: [installGate(name, workspace.root), workspace.env.PATH].join(delimiter),
        TERRAFORM_BINARY_NAME: program,
      });
      return project
        .run('deploy', '--auto-approve', '--skip-provider-lock')
        .finally(() => project.dispose());
    };
    seedKustoCluster(arm, 'east');

    expect((await deploy(`safe-${name}`)).output).toContain('3 added');
    expect([arm.operations().length, arm.overlaps()]).toEqual([3, []]);

    removeEndpoints(arm);
    await deploy(executable).catch(() => undefined);
    expect(arm.operations({ outcome: 'conflict' })).not.toEqual([]);
  });

  test('orders two Terragrunt units on one cluster; the plain engine does not', async () => {
    const { arm, workspace } = await testbed({ duration: Infinity });
    const { name, executable, initialized } = workspace.engine;
    seedKustoCluster(arm, 'east');
    const unit = (account) =>
      Object.entries({ ...kustoReport(['east'], [account]), 'terragrunt.hcl': '' }).map(
        ([file, text]) => [`${account}/${file}`, text],
      );
    const mirror = JSON.stringify(join(initialized, '.terraform/providers'));
    workspace.write({
      ...Object.fromEntries(['raw', 'logs'].flatMap(unit)),
      'engine.rc': `provider_installation {\n  filesystem_mirror { path = ${mirror} }\n}`,
    });
    const runAll = (program) =>
      runProcess(
        join(gateTools(), 'bin/terragrunt'),
        ['run', '--all', '--non-interactive', 'apply'],
        {
          cwd: workspace.dir,
          env: {
            ...workspace.env,
            TF_CLI_CONFIG_FILE: join(workspace.dir, 'engine.rc'),
            TG_TF_PATH: program,
          },
        },
      );
    /** The first write lasts until the other unit has come to its own, however late that is. */
    const finishWhen = async (hasCome) => {
      await until(() => arm.operations({ outcome: 'running' }).length > 0 && hasCome());
      arm.setDuration({}, 100);
      for (const operation of arm.operations({ outcome: 'running' })) arm.finish(operation);
    };

    // The test reads what the gate says while Terragrunt still runs.
    const log = join(workspace.root, 'gate.log');
    const gate = join(installGate(name, workspace.root), `safe-${name}`);
    const logging = join(workspace.root, 'logging');
    writeFileSync(logging, `#!/bin/sh\nexec ${gate} "$@" 2>>${log}\n`, { mode: 0o755 });
    const hasWaited = () => readFileSync(log, 'utf8').includes('waits for another apply');
    const [gated] = await Promise.all([runAll(logging), finishWhen(hasWaited)]);
    expect([gated.code, arm.operations().length, arm.overlaps()]).toEqual([0, 2, []]);

    removeEndpoints(arm);
    arm.setDuration({}, Infinity);
    const hasCollided = () => arm.operations({ outcome: 'conflict' }).length > 0;
    const [plain] = await Promise.all([runAll(executable), finishWhen(hasCollided)]);
    expect(plain.code).toBe(1);
  });
});
