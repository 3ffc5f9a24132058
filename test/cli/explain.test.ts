import { spawnSync } from 'node:child_process';
import { join } from 'node:path';
import { builtInRules } from '../../lib/providers';
import { rulesPage } from '../../scripts/rules-page';
import { KUSTO, folder, safeOrder } from './harness';

test('every rule is listed, explained and on the page, with its error and its reports', () => {
  const [list, page] = [safeOrder('explain').stdout, rulesPage()];
  for (const { id, cause, error = '', remedy, reports = [] } of builtInRules) {
    const links = reports.map((report) => {
      expect(report).toMatch(/^[\w.-]+\/[\w.-]+#\d+$/);
      return `https://github.com/${report.replace('#', '/issues/')}`;
    });
    const explanation = safeOrder('explain', id).stdout;
    const section = page.split(`\n## ${id}\n`)[1]?.split('\n## ')[0];
    expect(list).toContain(` ${id}\n`);
    for (const part of [cause, error, remedy, ...links]) expect(explanation).toContain(part);
    for (const part of [error, ...links]) expect(section).toContain(part);
  }
});

test.each(['serviceisinmaintenance', 'Error: creating endpoint: Code="ServiceIsInMaintenance"'])(
  'the error %s finds its rule',
  (error) => {
    expect(safeOrder('explain', error).stdout).toMatch(new RegExp(`^${KUSTO} \\(error\\)`));
  },
);

test("the constructs' own rules are explained too", () => {
  expect(safeOrder('explain', 'one-flux-extension').stdout).toContain('only one Flux extension');
});

test('an unknown rule gets a suggestion', () => {
  expect(safeOrder('explain', 'kusto_cluster_write')).toMatchObject({
    code: 2,
    stderr: expect.stringContaining(`Did you mean ${KUSTO}`),
  });
});

test("a user's own rule is shown, and found by its error", () => {
  const rule = {
    id: 'our-routers',
    takesTurns: { x_router: ['service'] },
    retryOn: ['service is rebuilding'],
  };
  const cwd = folder({ 'safe-order.json': { rules: [rule] } });
  const main = join(__dirname, '../../dist/cli/main.js');
  const explain = (operand: string, input = '') =>
    spawnSync(process.execPath, [main, 'explain', operand], { cwd, input, encoding: 'utf8' });
  const log = 'Error: the service is rebuilding\n\n  with x_router.a,\n';
  expect(explain('our-routers').stdout).toMatch(/^our-routers .*x_router/s);
  expect(explain('-', log).stdout).toMatch(/^our-routers .*\n\nFailed: +x_router\.a/);
});
