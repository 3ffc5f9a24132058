import { cpSync, existsSync, mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { REPOSITORY, runInstaller } from '../support';

const root = mkdtempSync(join(tmpdir(), 'safe-order-package-'));
afterAll(() => rmSync(root, { recursive: true, force: true }));

const INSTALL = ['install', '--prefer-offline', '--no-audit', '--no-fund'];

/** The tarball of the current build. */
export function pack(): { tarball: string; files: string[] } {
  const args = ['pack', '--json', '--ignore-scripts', `--pack-destination=${root}`];
  const [{ filename, files }] = JSON.parse(runInstaller('npm', args));
  return { tarball: join(root, filename), files: files.map(({ path }) => path) };
}

/** The URL of a repository that holds the working tree, with nothing built or installed. */
export function gitUrl(): string {
  const folder = join(root, 'repository');
  const listed = runInstaller('git', [
    'ls-files',
    '-z',
    '--cached',
    '--others',
    '--exclude-standard',
  ]);
  for (const file of listed
    .split('\0')
    .filter((file) => file && existsSync(join(REPOSITORY, file)))) {
    cpSync(join(REPOSITORY, file), join(folder, file));
  }
  const identity = ['-c', 'user.name=test', '-c', 'user.email=test@example.com'];
  for (const args of [
    ['init'],
    ['add', '.'],
    [...identity, 'commit', '--no-gpg-sign', '-m', 'Copy'],
  ]) {
    runInstaller('git', args, folder);
  }
  return `git+file://${folder}`;
}

/** An empty project outside the checkout. */
export class Consumer {
  readonly dir = mkdtempSync(join(root, 'project-'));

  constructor() {
    this.write('package.json', '{ "name": "consumer", "private": true }');
  }

  install(...packages: string[]): void {
    this.run('npm', ...INSTALL, ...packages);
  }

  write(name: string, text: string): void {
    mkdirSync(dirname(join(this.dir, name)), { recursive: true });
    writeFileSync(join(this.dir, name), text);
  }

  /** Returns what it printed, and throws when it fails. */
  run(program: string, ...args: string[]): string {
    return runInstaller(program, args, this.dir);
  }

  /** The folder of the stack that the app synthesized. */
  get stack(): string {
    return join(this.dir, 'cdktf.out/stacks/main');
  }
}

/** The main job, and a fallback. `framework` is `cdktf` or `cdktn`. */
export function appSource(style: 'import' | 'require', framework = 'cdktf'): string {
  const load = (names: string, from: string) =>
    style === 'import'
      ? `import { ${names} } from '${from}';`
      : `const { ${names} } = require('${from}');`;
  return `
    ${load('App, Aspects, TerraformStack', framework)}
    ${load('AzurermProvider', '@cdktf/provider-azurerm/lib/provider/index.js')}
    ${load('KustoManagedEndpointSet, SafeOrdering', 'cdktf-safe-order')}

    const app = new App();
    const stack = new TerraformStack(app, 'main');
    new AzurermProvider(stack, 'azurerm', { features: [{}] });
    const set = new KustoManagedEndpointSet(stack, 'set', {
      cluster: { name: 'logs', resourceGroupName: 'rg' },
      waitUntilIdle: true,
    });
    const accounts = '/subscriptions/s/resourceGroups/rg/providers/Microsoft.Storage/storageAccounts';
    for (const key of ['b', 'a']) set.addStorageAccount(key, { id: accounts + '/' + key });
    Aspects.of(stack).add(new SafeOrdering({ failOn: 'info' }));
    app.synth();`;
}
