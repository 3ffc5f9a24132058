// The real aws provider against a stand-in: five hazards fail as written, and pass after `fix`.
import { join } from 'node:path';
import { check, file, safeOrder } from '../cli/harness';
import { startStandIn } from './stand-in';
import { cloudWorkspace } from './tools';

const ESTATE = join(__dirname, 'estate');
const HAZARDS = [
  'aws-api-integrations-before-deployment',
  'aws-bucket-policy-before-trail',
  'aws-s3-access-block-before-public-policy',
  'aws-s3-ownership-before-acl',
  'aws-s3-versioning-before-replication',
];

let standIn: Awaited<ReturnType<typeof startStandIn>>;
let workspace: ReturnType<typeof cloudWorkspace>;
beforeEach(async () => {
  standIn = await startStandIn();
  workspace = cloudWorkspace(standIn.env);
  workspace.load(ESTATE);
});
afterEach(() => standIn.close());

test.each(['-no-color', '-json'])(
  'as written each fails, and the log of %s names its rule',
  async (format) => {
    const { code, output } = await workspace.tryApply({ args: [format] });
    const { stdout } = safeOrder('explain', file(output, 'apply.log'));

    expect(code).toBe(1);
    expect(stdout.match(/^[\w-]+(?= \(\w+\)$)/gm)?.sort()).toEqual(HAZARDS);
    expect(stdout).not.toMatch(/No rule matches|Doubt/);
  },
);

test('`check` foresees them, and after `fix` they apply and are destroyed', async () => {
  const { findings } = check(workspace.dir);
  expect(findings.map(({ rule }) => rule).sort()).toEqual(HAZARDS);

  expect(safeOrder('fix', workspace.dir, '--write').code).toBe(0);
  expect(check(workspace.dir).findings).toEqual([]);
  await workspace.apply();
  await workspace.destroy();
});
