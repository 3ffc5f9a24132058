// Applies programs with an earlier release, built from Git's history, and then with this one.
import { execFileSync } from 'node:child_process';
import {
  copyFileSync,
  existsSync,
  mkdirSync,
  mkdtempSync,
  readFileSync,
  rmSync,
  symlinkSync,
  writeFileSync,
} from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join, resolve } from 'node:path';
import { GROUP, recordedState, STACKS, startUpgradeSite } from '../promises/upgrade-site';
import { aksClusterId, type EngineName } from '../support';
import { EDITS } from './upgrade-pools';

const REPOSITORY = resolve(__dirname, '../..');
const [PLATFORM, POOLS] = ['test/promises/released-programs.ts', 'test/soak/upgrade-pools.ts'];
const PROGRAMS = [PLATFORM, POOLS, 'test/promises/released-platform.ts'];
const SYNTHESIZE = `
  const { OUTDIR, PROGRAM, EDIT } = process.env;
  const app = new (require('cdktf').App)({ outdir: OUTDIR });
  require('./' + PROGRAM).build(app, '${GROUP}', EDIT);
  app.synth();`;
const BUSY_SIZE = 7;

/**
 * Returns what the upgrade wrote to Azure or MAAS, and what a plan after it would still change. It
 * records the release's states for `npm test`, if they are missing.
 */
export async function runUpgrade(release: string, engine: EngineName): Promise<string[]> {
  const { arm, maas, workspace, load, close } = await startUpgradeSite(engine);
  const writesOf = async (outdir: string, stack: string) => {
    load(outdir, stack);
    arm.clearHistory();
    await workspace.apply();
    return [...arm.history(), ...maas.log.splice(0)];
  };
  try {
    const before = synthesize(
      build(release, join(workspace.root, release)),
      join(workspace.root, 'before'),
    );
    const after = synthesize(REPOSITORY, join(workspace.root, 'after'));
    const problems: string[] = [];
    for (const stack of STACKS) {
      rmSync(workspace.stateFile, { force: true });
      if ((await writesOf(before, stack)).length === 0)
        problems.push(`The release created nothing in ${stack}, so this row proves nothing.`);
      if (!existsSync(recordedState(release, stack))) {
        await workspace.apply({ args: ['-refresh-only'] });
        writeFileSync(recordedState(release, stack), JSON.stringify(workspace.state()));
      }
      problems.push(...(await writesOf(after, stack)));
      const { changes } = await workspace.plan();
      problems.push(
        ...changes.map(({ action, address }) => `a second plan would ${action} ${address}`),
      );
    }
    return problems;
  } finally {
    await close();
  }
}

/** Returns each edit that, made in the apply of the upgrade, loses nodes or does not end as it should. */
export async function runEditedUpgrades(release: string, engine: EngineName): Promise<string[]> {
  const folder = mkdtempSync(join(tmpdir(), 'safe-order-release-'));
  const before = synthesize(build(release, join(folder, release)), join(folder, 'before'), POOLS);
  const problems: string[] = [];
  for (const [edit, { stop }] of Object.entries(EDITS)) {
    const { arm, workspace, load, close } = await startUpgradeSite(engine);
    const pools = () =>
      ['web', 'jobs', 'lane', 'own']
        .flatMap((name) => arm.store.list(`${aksClusterId(name)}/agentPools`))
        .filter(({ name }) => name !== 'system');
    const nodes = () => pools().reduce((sum, { properties }) => sum + Number(properties.count), 0);
    for (const name of ['web', 'jobs', 'lane']) arm.seed(aksClusterId(name));
    load(before, 'pools');
    await workspace.apply();
    for (const { properties } of pools()) properties.count = BUSY_SIZE;
    const atStart = nodes();
    let fewest = atStart;
    arm.intercept(() => void (fewest = Math.min(fewest, nodes())));

    load(synthesize(REPOSITORY, join(workspace.root, 'after'), POOLS, edit), 'pools');
    const { code, flat } = await workspace.tryApply();
    if (fewest < atStart) problems.push(`${edit}: ${atStart} nodes fell to ${fewest}`);
    if (nodes() !== atStart) problems.push(`${edit}: ${atStart} nodes came back as ${nodes()}`);
    if (stop ? !flat.includes(stop) : code !== 0) problems.push(`${edit}: ${flat.slice(-600)}`);
    await close();
  }
  rmSync(folder, { recursive: true });
  return problems;
}

function synthesize(checkout: string, OUTDIR: string, PROGRAM = PLATFORM, EDIT = ''): string {
  execFileSync(process.execPath, ['-r', 'ts-node/register/transpile-only', '-e', SYNTHESIZE], {
    cwd: checkout,
    env: { ...process.env, OUTDIR, PROGRAM, EDIT },
  });
  return OUTDIR;
}

function build(release: string, folder: string): string {
  for (const program of PROGRAMS) mkdirSync(dirname(join(folder, program)), { recursive: true });
  const input = execFileSync('git', ['archive', release], { cwd: REPOSITORY, maxBuffer: Infinity });
  execFileSync('tar', ['-x', '-C', folder], { input });
  symlinkSync(join(REPOSITORY, 'node_modules'), join(folder, 'node_modules'));
  for (const program of PROGRAMS) copyFileSync(join(REPOSITORY, program), join(folder, program));
  installDropped(folder);
  execFileSync(process.execPath, ['scripts/build.mjs'], { cwd: folder });
  return folder;
}

/** Installs, one folder up, the packages that the release needs and this checkout no longer has. */
function installDropped(folder: string): void {
  const { dependencies, devDependencies } = JSON.parse(
    readFileSync(join(folder, 'package.json'), 'utf8'),
  );
  const dropped = Object.entries({ ...dependencies, ...devDependencies })
    .filter(([name]) => !existsSync(join(REPOSITORY, 'node_modules', name)))
    .map(([name, range]) => `${name}@${range}`);
  if (dropped.length === 0) return;
  execFileSync('npm', ['install', '--ignore-scripts', '--prefix', dirname(folder), ...dropped]);
}
