import { spawnSync } from 'node:child_process';
import * as fs from 'node:fs';
import { delimiter, dirname, join, relative, resolve } from 'node:path';

export const ENGINE_NAMES = ['terraform', 'tofu'] as const;
export type EngineName = (typeof ENGINE_NAMES)[number];

export interface Engine {
  readonly name: EngineName;
  readonly executable: string;
  readonly version: string;
  /** A folder in which `init` has run once. Workspaces borrow its providers and lock file. */
  readonly initialized: string;
}

export interface Toolchain {
  readonly engines: readonly Engine[];
  /** Why each of the other engines cannot be used, and how to get it. */
  readonly missing: Partial<Record<EngineName, string>>;
}

export const REPOSITORY = resolve(__dirname, '../../..');
export const TOOLS = join(REPOSITORY, '.tools');
const CONDA = join(TOOLS, 'conda');

/** The versions that the stand-in is known to satisfy. */
export const PROVIDER_VERSIONS: Record<string, string> = { azurerm: '4.74.0', null: '3.3.0' };

let prepared: Toolchain | undefined;

/** Finds both engines and their providers, and installs into `.tools` whatever is lacking. */
export function toolchain(): Toolchain {
  return (prepared ??= prepare());
}

/** The named engine, or else the first that is available. Throws with the remedy. */
export function requireEngine(name?: EngineName): Engine {
  const { engines, missing } = toolchain();
  const engine = engines.find((candidate) => !name || candidate.name === name);
  if (!engine) throw new Error(missing[name ?? 'terraform']);
  return engine;
}

/**
 * Fills `target` unless it exists. The folder appears whole or not at all, so that an interrupted
 * install, or two test workers at once, cannot leave half of it.
 */
export function installOnce(target: string, fill: (folder: string) => void): void {
  if (fs.existsSync(target)) return;
  fs.mkdirSync(dirname(target), { recursive: true });
  const staging = `${target}.${process.pid}`;
  try {
    fill(staging);
    fs.renameSync(staging, target);
  } catch (error) {
    if (!fs.existsSync(target)) throw error;
  } finally {
    fs.rmSync(staging, { recursive: true, force: true });
  }
}

/** Runs an installer with the contributor's own environment, which may hold proxy settings. */
export function runInstaller(program: string, args: string[], cwd = REPOSITORY): string {
  const env = { ...process.env, CHECKPOINT_DISABLE: '1' };
  const { status, stdout, stderr, error } = spawnSync(program, args, {
    cwd,
    env,
    encoding: 'utf8',
  });
  if (status === 0) return stdout;
  throw new Error(`"${program} ${args.join(' ')}" failed: ${error?.message ?? stderr.trim()}`);
}

export function createCondaEnvironment(prefix: string, packages: readonly string[]): void {
  const options = ['--yes', '--quiet', '--override-channels', '--channel', 'conda-forge'];
  runInstaller('micromamba', ['create', ...options, '--prefix', prefix, ...packages]);
}

function prepare(): Toolchain {
  const condaProblem = installFromConda();
  const engines: Engine[] = [];
  const missing: Toolchain['missing'] = {};
  for (const name of ENGINE_NAMES) {
    const executable = findProgram(name, join(CONDA, 'bin'));
    if (!executable) {
      missing[name] = `${name} is not on PATH. ${condaProblem}`;
      continue;
    }
    try {
      const { terraform_version } = JSON.parse(
        jsonIn(runInstaller(executable, ['version', '-json'])),
      );
      const initialized = initialize(name, executable);
      engines.push({ name, executable, version: terraform_version, initialized });
    } catch (error) {
      missing[name] = `${name} has no providers. ${condaProblem}\n${(error as Error).message}`;
    }
  }
  return { engines, missing };
}

/** Returns the advice to give if an engine or a provider turns out to be missing. */
function installFromConda(): string {
  if (!findProgram('micromamba')) {
    return 'Install it, or put micromamba on PATH so that the tests fetch it from conda-forge.';
  }
  const providers = Object.entries(PROVIDER_VERSIONS).map(
    ([name, version]) => `terraform-provider-${name}=${version}`,
  );
  try {
    installOnce(CONDA, (prefix) => {
      console.error('Installing Terraform, OpenTofu and two providers into .tools (630 MB) ...');
      createCondaEnvironment(prefix, ['terraform', 'opentofu', ...providers]);
    });
    return 'Delete .tools to have it installed again.';
  } catch (error) {
    return `Install it yourself, since ${(error as Error).message}`;
  }
}

function findProgram(name: string, ...fallbacks: string[]): string | undefined {
  const file = process.platform === 'win32' ? `${name}.exe` : name;
  return [...(process.env.PATH ?? '').split(delimiter), ...fallbacks]
    .map((folder) => resolve(folder, file))
    .find((path) => fs.statSync(path, { throwIfNoEntry: false })?.isFile());
}

/** An engine prints warnings about its own configuration file ahead of the JSON. */
function jsonIn(output: string): string {
  return output.slice(output.search(/^\{/m));
}

function initialize(name: EngineName, executable: string): string {
  const versions = Object.values(PROVIDER_VERSIONS).join('-');
  const target = join(TOOLS, 'providers', `${name}-${versions}`);
  installOnce(target, (folder) => {
    const required = Object.entries(PROVIDER_VERSIONS).map(([provider, version]) => [
      provider,
      { source: `hashicorp/${provider}`, version },
    ]);
    const configuration = { terraform: { required_providers: Object.fromEntries(required) } };
    fs.mkdirSync(folder);
    fs.writeFileSync(join(folder, 'main.tf.json'), JSON.stringify(configuration));

    const lockFile = join(folder, '.terraform.lock.hcl');
    const mirror = mirrorCondaProviders(executable, folder);
    const source = mirror ? [`-plugin-dir=${mirror}`] : [];
    runInstaller(executable, ['init', '-input=false', '-no-color', ...source], folder);
    if (mirror) {
      // `init` links by absolute path, which would not survive the rename of this folder.
      fs.rmSync(join(folder, '.terraform'), { recursive: true });
      fs.mkdirSync(join(folder, '.terraform'));
      fs.renameSync(mirror, join(folder, '.terraform/providers'));
    }
    // With checksums in the lock file, every later command would hash 370 MB again.
    const lock = fs.readFileSync(lockFile, 'utf8');
    fs.writeFileSync(lockFile, lock.replace(/\s*hashes = \[[^\]]*\]/g, ''));
  });
  return target;
}

/** Lays conda's providers out under the engine's own default host, which only the engine knows. */
function mirrorCondaProviders(executable: string, folder: string): string | undefined {
  const plugins = join(CONDA, 'plugins');
  if (!fs.existsSync(plugins)) return undefined;
  const host = /provider\[([^/]+)\//.exec(runInstaller(executable, ['providers'], folder))?.[1];
  if (!host) throw new Error(`"${executable} providers" named no provider.`);

  const mirror = join(folder, 'mirror');
  for (const condaHost of fs.readdirSync(plugins)) {
    const root = join(plugins, condaHost);
    for (const entry of fs.readdirSync(root, { recursive: true, encoding: 'utf8' })) {
      const file = join(root, entry);
      if (!fs.statSync(file).isFile()) continue;
      const link = join(mirror, host, relative(root, file));
      fs.mkdirSync(dirname(link), { recursive: true });
      fs.linkSync(file, link);
    }
  }
  return mirror;
}
