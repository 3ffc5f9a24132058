import { readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { describeE2e, REPOSITORY, runInstaller, seedKustoCluster, testbed } from '../support/e2e';
import { appSource, Consumer, gitUrl, pack } from './consumer';

const { tarball, files } = pack();

async function expectToDeploy(consumer: Consumer): Promise<void> {
  const { arm, workspace } = await testbed();
  seedKustoCluster(arm, 'logs');
  workspace.load(consumer.stack);
  expect((await workspace.apply()).flat).toContain('Cluster logs is idle.');
  expect([arm.history(), arm.overlaps()]).toEqual([['create a', 'create b'], []]);
}

function expectCommandToWork(consumer: Consumer): void {
  const check = (path: string) =>
    consumer.run('npx', '--no', '--', 'safe-order', 'check', path, '--format', 'json');
  expect(JSON.parse(check('cdktf.out')).findings).toEqual([]);
  const ordered = readFileSync(join(consumer.stack, 'cdk.tf.json'), 'utf8');
  const without = (key: string, value: unknown) => (key === 'depends_on' ? undefined : value);
  consumer.write('naive.tf.json', JSON.stringify(JSON.parse(ordered), without));
  expect(() => check('naive.tf.json')).toThrow('failed');
}

test('it ships the build and its documents, and nothing else', () => {
  expect(files.filter((file) => !file.startsWith('dist/')).sort()).toEqual([
    'API.md',
    'LICENSE',
    'README.md',
    'package.json',
  ]);
  expect(files).toContain('dist/runner/THIRD-PARTY-NOTICES.txt');
});

test.each([
  ['publint', ['run', tarball, '--strict']],
  ['attw', [tarball]],
])('%s finds no fault', (tool, args) => {
  expect(runInstaller('npx', ['--no', '--', tool, ...args])).toMatch(/All good|No problems found/);
});

describeE2e('installed in an empty project', () => {
  test('from the tarball, it works in TypeScript, with require and with import', async () => {
    const consumer = new Consumer();
    consumer.install(tarball, '@types/node@20');
    consumer.write('required.cjs', appSource('require'));
    consumer.write('imported.mjs', appSource('import'));
    consumer.write('typed.ts', appSource('import'));
    const tsc = join(REPOSITORY, 'node_modules/typescript/bin/tsc');
    consumer.run('node', tsc, '--strict', '--module', 'node16', '--target', 'es2022', 'typed.ts');

    const outputs = ['required.cjs', 'imported.mjs', 'typed.js'].map((file) => {
      rmSync(consumer.stack, { recursive: true, force: true });
      consumer.run('node', file);
      return readFileSync(join(consumer.stack, 'cdk.tf.json'), 'utf8');
    });
    expect(new Set(outputs).size).toBe(1);
    expectCommandToWork(consumer);
    await expectToDeploy(consumer);
  });

  test('from a git URL, it builds itself', async () => {
    const consumer = new Consumer();
    consumer.install(gitUrl());
    consumer.write('main.cjs', appSource('require'));
    consumer.run('node', 'main.cjs');
    expectCommandToWork(consumer);
    await expectToDeploy(consumer);
  });

  test('it works in a cdktn app, by the recipe in docs/versions.md', async () => {
    const consumer = new Consumer();
    consumer.write('cdktf-shim/package.json', '{ "name": "cdktf", "version": "0.21.0" }');
    consumer.write('cdktf-shim/index.js', "module.exports = require('cdktn');");
    consumer.write('cdktf-shim/index.d.ts', "export * from 'cdktn';");
    consumer.install('cdktn@0.24', 'cdktf@file:cdktf-shim', tarball);
    consumer.write('main.cjs', appSource('require', 'cdktn'));
    consumer.run('node', 'main.cjs');
    await expectToDeploy(consumer);
  });
});
