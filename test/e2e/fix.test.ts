import * as fs from 'node:fs';
import { join } from 'node:path';
import { ENDPOINT, safeOrder } from '../cli/harness';
import { contentsOf } from '../cli/hcl';
import {
  describeE2e,
  kustoClusterId,
  RESOURCE_GROUP,
  storageAccountId,
  testbed,
} from '../support/e2e';

const endpoint = (name) => `resource "${ENDPOINT}" "${name}" {
  name                     = "${name}" # after the account
  cluster_name             = var.cluster
  resource_group_name      = "${RESOURCE_GROUP}"
  group_id                 = "blob"
  private_link_resource_id = "${storageAccountId(name)}"
}
`;

const SOURCE = {
  'main.tf': `provider "azurerm" {
  features {}
}

module "ingestion" {
  source  = "./ingestion"
  cluster = "logs"
}
`,
  'ingestion/variables.tf': 'variable "cluster" {}\n',
  'ingestion/a.tf': endpoint('first'),
  'ingestion/b.tf': endpoint('second'),
};

async function start() {
  const { arm, workspace } = await testbed();
  arm.seed(kustoClusterId('logs'));
  workspace.write(SOURCE);
  expect((await workspace.run(['get'])).code).toBe(0);
  return { arm, workspace };
}

describeE2e('safe-order fix on HCL source', () => {
  test('as written, the endpoints collide', async () => {
    const { arm, workspace } = await start();
    // The first write lasts until the second has come.
    let awaited = 2;
    arm.setDuration({}, 60_000);
    arm.intercept(async ({ method }, next) => {
      const reply = await next();
      if (method === 'PUT' && --awaited === 0)
        for (const operation of arm.operations({ outcome: 'running' })) arm.finish(operation);
      return reply;
    });
    expect((await workspace.tryApply()).stderr).toContain('ServiceIsInMaintenance');
  });

  test('repaired, they take turns, also when one is later swapped for another', async () => {
    const { arm, workspace } = await start();
    arm.setDuration({}, 1500);
    const repairAndApply = async () => {
      expect(safeOrder('fix', workspace.dir, '--write', '--anchors').code).toBe(0);
      expect((await workspace.run(['fmt', '-check', '-diff', '-recursive'])).stdout).toBe('');
      await workspace.apply();
    };
    await repairAndApply();

    const folder = join(workspace.dir, 'ingestion');
    const [, anchor] = contentsOf(folder)['a.tf'].split(/^(?=resource)/m);
    fs.writeFileSync(join(folder, 'a.tf'), `${endpoint('third')}\n${anchor}`);
    await repairAndApply();

    expect(arm.operations().map(({ outcome }) => outcome)).toEqual(Array(4).fill('succeeded'));
    expect(arm.overlaps()).toEqual([]);
  });
});
