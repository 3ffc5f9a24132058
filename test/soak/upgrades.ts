// Applies a program with an earlier release, built from Git's history, and then with this one.
import { execFileSync } from 'node:child_process';
import { copyFileSync, mkdirSync, symlinkSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { QUICK_RETRIES, resourceId, startTestbed, storageAccountId } from '../support';
import { busyParents, PRIVATE_LINK_SCOPE } from '../support/arm/services/busy-parents';
import { servePrivateLinks } from '../support/arm/services/private-links';

export const RELEASES = ['0d9bce3', 'dacddd4'];

const REPOSITORY = resolve(__dirname, '../..');
const PROGRAM = 'test/promises/released-platform.ts';
const SYNTHESIZE = `
  const app = new (require('cdktf').App)({ outdir: process.env.OUTDIR });
  require('./${PROGRAM}').build(app);
  app.synth();`;

/** Returns what the upgrade wrote to Azure, and what a plan after it would still change. */
export async function runUpgrade(release: string): Promise<string[]> {
  const env = {
    ...QUICK_RETRIES,
    TF_VAR_lake_account_id: storageAccountId('lake'),
    TF_VAR_workspace_id: resourceId('Microsoft.OperationalInsights/workspaces', 'logs'),
    TF_VAR_insights_id: resourceId('Microsoft.Insights/components', 'shop'),
  };
  const { arm, workspace, close } = await startTestbed({ duration: 50, env });
  const applyWith = async (checkout: string, OUTDIR: string) => {
    execFileSync(process.execPath, ['-r', 'ts-node/register/transpile-only', '-e', SYNTHESIZE], {
      cwd: checkout,
      env: { ...process.env, OUTDIR },
    });
    workspace.load(join(OUTDIR, 'stacks', 'platform'));
    arm.clearHistory();
    await workspace.apply({ args: [`-state=${workspace.stateFile}`] });
    return arm.history();
  };
  try {
    arm.addBehaviours(...busyParents);
    servePrivateLinks(arm);
    arm.seed(resourceId(PRIVATE_LINK_SCOPE, 'platform', 'platform'));
    const checkout = build(release, join(workspace.root, release));
    const first = await applyWith(checkout, join(workspace.root, 'before'));
    if (first.length === 0) return ['The release created nothing, so this row proves nothing.'];
    const writes = await applyWith(REPOSITORY, join(workspace.root, 'after'));
    const { changes } = await workspace.plan({ args: [`-state=${workspace.stateFile}`] });
    return [
      ...writes,
      ...changes.map(({ action, address }) => `a second plan would ${action} ${address}`),
    ];
  } finally {
    await close();
  }
}

function build(release: string, folder: string): string {
  mkdirSync(join(folder, 'test/promises'), { recursive: true });
  const input = execFileSync('git', ['archive', release], { cwd: REPOSITORY, maxBuffer: Infinity });
  execFileSync('tar', ['-x', '-C', folder], { input });
  symlinkSync(join(REPOSITORY, 'node_modules'), join(folder, 'node_modules'));
  copyFileSync(join(REPOSITORY, PROGRAM), join(folder, PROGRAM));
  execFileSync(process.execPath, ['scripts/build.mjs'], { cwd: folder });
  return folder;
}
