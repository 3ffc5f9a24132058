import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { MaasStandIn } from '../e2e/maas/stand-in';
import { swapMaasTypes } from '../e2e/maas/swap';
import {
  aksClusterId,
  kustoClusterId,
  QUICK_RETRIES,
  resourceId,
  startTestbed,
  storageAccountId,
} from '../support';
import type { EngineName } from '../support';
import { busyParents, PRIVATE_LINK_SCOPE } from '../support/arm/services/busy-parents';
import { servePrivateLinks } from '../support/arm/services/private-links';

/** The commits whose states users may have. */
export const RELEASES = ['0d9bce3', 'dacddd4', 'bceb284'];
export const STACKS = ['platform', 'rack'];
export const GROUP = aksClusterId('shared').replace(/\/providers\/.*/, '');

export const recordedState = (release: string, stack: string) =>
  join(__dirname, 'fixtures', `${stack}-${release}.json`);

/** Stand-ins with all that the released programs expect to find, and a workspace. */
export async function startUpgradeSite(engine?: EngineName) {
  const maas = new MaasStandIn();
  maas.seed('8xk2mw', 'known');
  maas.seed('4y3h7n', 'spare', 'batch');
  const env = {
    ...QUICK_RETRIES,
    ...(await maas.start()),
    TF_VAR_lake_account_id: storageAccountId('lake'),
    TF_VAR_workspace_id: resourceId('Microsoft.OperationalInsights/workspaces', 'logs'),
    TF_VAR_insights_id: resourceId('Microsoft.Insights/components', 'shop'),
  };
  const testbed = await startTestbed({ engine, duration: 50, env });
  const { arm, workspace } = testbed;
  arm.addBehaviours(...busyParents);
  servePrivateLinks(arm);
  arm.seed(resourceId(PRIVATE_LINK_SCOPE, 'platform', 'platform'));
  arm.seed(aksClusterId('shared'));
  arm.seed(kustoClusterId('sharedlogs'));

  /** Makes one stack of a synthesized app the workspace's configuration. */
  const load = (outdir: string, stack: string) => {
    const folder = join(outdir, 'stacks', stack);
    if (stack !== 'rack') return workspace.load(folder);
    const json = readFileSync(join(folder, 'cdk.tf.json'), 'utf8');
    return workspace.write({ 'cdk.tf.json': swapMaasTypes(json) });
  };
  return { ...testbed, maas, load };
}
