import { spawnSync } from 'node:child_process';
import * as fs from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { REPOSITORY, runInstaller } from '../support';

const root = fs.mkdtempSync(join(tmpdir(), 'safe-order-package-'));
afterAll(() => fs.rmSync(root, { recursive: true, force: true }));

const INSTALL = ['install', '--prefer-offline', '--no-audit', '--no-fund'];

export const newFolder = (name: string) => fs.mkdtempSync(join(root, `${name} `));

/** The three tarballs of the current build. */
export function pack() {
  const folder = newFolder('tarballs');
  runInstaller('node', ['scripts/packages/main.mjs', folder]);
  const { version } = JSON.parse(fs.readFileSync(join(REPOSITORY, 'package.json'), 'utf8'));
  const tarball = (name: string) => join(folder, `${name}-${version}.tgz`);
  return {
    command: tarball('safe-order'),
    cdktf: tarball('cdktf-safe-order'),
    cdktn: tarball('cdktn-safe-order'),
  };
}

/** A repository that holds the working tree, with nothing built or installed. */
export function freshClone(): string {
  const folder = join(root, 'clone');
  const git = (...args: string[]) => runInstaller('git', args, folder);
  const listed = runInstaller('git', 'ls-files -z --cached --others --exclude-standard'.split(' '));
  for (const file of listed.split('\0')) {
    const source = join(REPOSITORY, file);
    if (fs.statSync(source, { throwIfNoEntry: false })?.isFile()) {
      fs.cpSync(source, join(folder, file));
    }
  }
  const identity = ['-c', 'user.name=test', '-c', 'user.email=test@example.com'];
  git('init');
  git('add', '.');
  git(...identity, 'commit', '--no-gpg-sign', '-m', 'Copy');
  return folder;
}

/** The paths of the files in a folder and below, relative to it. */
export function filesIn(folder: string): string[] {
  return fs
    .readdirSync(folder, { recursive: true, encoding: 'utf8' })
    .filter((path) => fs.lstatSync(join(folder, path)).isFile());
}

/** An empty project outside the checkout. */
export class Consumer {
  readonly dir = newFolder('project');

  constructor(manifest = {}) {
    this.write({ 'package.json': JSON.stringify({ private: true, ...manifest }) });
  }

  install(...packages: string[]): this {
    this.run('npm', ...INSTALL, ...packages);
    return this;
  }

  has(name: string): boolean {
    return fs.existsSync(join(this.dir, 'node_modules', name));
  }

  write(files: Record<string, string | Buffer>): this {
    for (const [name, text] of Object.entries(files)) {
      fs.mkdirSync(dirname(join(this.dir, name)), { recursive: true });
      fs.writeFileSync(join(this.dir, name), text);
    }
    return this;
  }

  /** Returns what it printed, and throws when it fails. */
  run(program: string, ...args: string[]): string {
    return runInstaller(program, args, this.dir);
  }

  /** The path of a command that an installed package provides. */
  bin(name: string): string {
    return join(this.dir, 'node_modules/.bin', name);
  }

  /** Runs such a command. Never throws for an exit code. */
  command(name: string, ...args: string[]) {
    return spawnSync(this.bin(name), args, { cwd: this.dir, encoding: 'utf8' });
  }

  /** Checks the installed packages' declarations too, since `skipLibCheck` is off. */
  compile(...args: string[]): void {
    const tsc = join(REPOSITORY, 'node_modules/typescript/bin/tsc');
    const options = [
      '--strict',
      '--skipDefaultLibCheck',
      '--module',
      'node16',
      '--target',
      'es2022',
    ];
    const types = ['--typeRoots', join(REPOSITORY, 'node_modules/@types'), '--types', 'node'];
    const { stdout, status } = spawnSync('node', [tsc, ...options, ...types, ...args], {
      cwd: this.dir,
      encoding: 'utf8',
    });
    if (status !== 0) throw new Error(stdout);
  }

  /** Runs an app afresh, and returns the resources of each stack. */
  synthesize(file: string) {
    const stacks = join(this.dir, 'cdktf.out/stacks');
    fs.rmSync(stacks, { recursive: true, force: true });
    this.run('node', file);
    const withoutComments = (key: string, value: unknown) => (key === '//' ? undefined : value);
    const read = (stack: string) => fs.readFileSync(join(stacks, stack, 'cdk.tf.json'), 'utf8');
    return Object.fromEntries(
      fs
        .readdirSync(stacks)
        .map((stack) => [stack, JSON.parse(read(stack), withoutComments).resource]),
    );
  }

  /** The folder of the stack `main`, once it is synthesized. */
  get stack(): string {
    return join(this.dir, 'cdktf.out/stacks/main');
  }
}
