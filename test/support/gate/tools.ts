// What the gate's proofs need beyond the engines and azurerm.
import * as fs from 'node:fs';
import { join } from 'node:path';
import { succeeded } from '../terraform/process';
import type { Environment } from '../terraform/process';
import { createCondaEnvironment, installOnce, TOOLS } from '../terraform/toolchain';
import type { Workspace } from '../terraform/workspace';

const HOME = join(TOOLS, 'gate');
const PACKAGES = [
  'postgresql=18',
  'terragrunt=1',
  'terraform-provider-postgresql=1.26.0',
  // Small, and speaks protocol 6.
  'terraform-provider-gitlab=16.4.1',
];
const SERVERS = join(TOOLS, 'servers');
const SERVER_PACKAGES = [
  'consul=1.7.3',
  'vault=2.0.1',
  'terraform-provider-consul=2.23.0',
  'terraform-provider-vault=5.9.0',
];

/** Installs them on first use, and returns their prefix. */
export function gateTools(): string {
  installOnce(HOME, (prefix) => {
    console.error('Installing PostgreSQL, Terragrunt and two providers into .tools ...');
    // PostgreSQL has its own path compiled in, and the folder is about to be renamed.
    const home = join(fs.realpathSync(TOOLS), 'gate');
    createCondaEnvironment(prefix, ['--relocate-prefix', home, ...PACKAGES]);
  });
  return HOME;
}

/** The same for Consul, Vault and their providers. */
export function serverTools(): string {
  installOnce(SERVERS, (prefix) => {
    console.error('Installing Consul, Vault and their providers into .tools ...');
    createCondaEnvironment(prefix, SERVER_PACKAGES);
  });
  return SERVERS;
}

/** Why they cannot be had, if they cannot. */
export function whyNoGateTools(): string | undefined {
  try {
    gateTools();
    serverTools();
    return undefined;
  } catch (error) {
    return `They come from conda-forge through micromamba, but ${(error as Error).message}`;
  }
}

/** Where conda-forge files a provider, whoever publishes it. */
export const sourceOf = (provider: string) => `registry.terraform.io/hashicorp/${provider}`;

/** Runs a real `init`, so that the lock file has checksums. */
export async function initialize(
  workspace: Workspace,
  globals: string[] = [],
  env: Environment = {},
  prefix = gateTools(),
): Promise<void> {
  for (const borrowed of ['.terraform', '.terraform.lock.hcl'])
    fs.rmSync(join(workspace.dir, borrowed), { recursive: true, force: true });
  const plugins = `-plugin-dir=${join(prefix, 'plugins')}`;
  succeeded('init', await workspace.run([...globals, 'init', plugins], env));
}
