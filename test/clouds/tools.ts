// The real providers and moto take 2 GB, so only `npm run test:clouds` installs them.
import { readdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { temporaryWorkspace } from '../support/e2e';
import type { Environment } from '../support/terraform/process';
import { installOnce, runInstaller, TOOLS } from '../support/terraform/toolchain';

export const VERSIONS = {
  aws: '6.46.0',
  azuread: '3.8.0',
  github: '5.45.0',
  google: '7.33.0',
  postgresql: '1.26.0',
};

export function cloudTools(): string {
  const folder = join(TOOLS, 'clouds');
  installOnce(folder, (prefix) => {
    const options = ['--yes', '--quiet', '--override-channels', '--channel', 'conda-forge'];
    const packages = Object.entries(VERSIONS).map(
      ([name, version]) => `terraform-provider-${name}=${version}`,
    );
    packages.push('moto=5.1.22', 'flask', 'flask-cors');
    runInstaller('micromamba', ['create', ...options, '--prefix', prefix, ...packages]);
  });
  return folder;
}

/** A workspace that runs these providers from where they lie, with no `init`. */
export function cloudWorkspace(env: Environment = {}) {
  const plugins = join(cloudTools(), 'plugins');
  const files = readdirSync(plugins, { recursive: true, encoding: 'utf8' });
  const overrides = Object.keys(VERSIONS).map((name) => {
    const program = files.find((file) => file.includes(`terraform-provider-${name}_`)) ?? '';
    return `"hashicorp/${name}" = ${JSON.stringify(join(plugins, program, '..'))}`;
  });
  const workspace = temporaryWorkspace({ engine: 'terraform', env });
  writeFileSync(
    join(workspace.dir, '../.terraformrc'),
    `provider_installation {\n dev_overrides {\n${overrides.join('\n')}\n }\n}\n`,
  );
  return workspace;
}
