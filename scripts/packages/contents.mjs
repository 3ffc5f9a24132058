// A package's contents are `{ manifest, files }`: its package.json, and a map from path to bytes.
import { execSync } from 'node:child_process';
import { mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';

/** `cdktf-safe-order`: what an install from the git URL gets, less what only builds it. */
export function libraryPackage() {
  const [{ files }] = npmPack('.', { npm_config_dry_run: 'true' });
  const manifest = JSON.parse(readFileSync('package.json', 'utf8'));
  return {
    manifest: { ...manifest, scripts: undefined, devDependencies: undefined },
    files: new Map(files.map(({ path }) => [path, readFileSync(path)])),
  };
}

/** Returns the tarball's path. */
export function writeTarball({ manifest, files }, destination) {
  const folder = mkdtempSync(join(tmpdir(), `${manifest.name}-`));
  const commands = Object.values(manifest.bin);
  try {
    for (const [path, bytes] of files) {
      mkdirSync(dirname(join(folder, path)), { recursive: true });
      writeFileSync(join(folder, path), bytes, { mode: commands.includes(path) ? 0o755 : 0o644 });
    }
    writeFileSync(join(folder, 'package.json'), `${JSON.stringify(manifest, null, 2)}\n`);
    const [{ filename }] = npmPack(folder, { npm_config_pack_destination: destination });
    return join(destination, filename);
  } finally {
    rmSync(folder, { recursive: true });
  }
}

/** npm needs a shell on Windows, so paths travel in the environment, where they need no quotes. */
function npmPack(cwd, settings) {
  const env = { ...process.env, ...settings };
  return JSON.parse(execSync('npm pack --json --ignore-scripts --loglevel=error', { cwd, env }));
}
