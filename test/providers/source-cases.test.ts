// Small root modules after public code and bug reports, each with its model-labelled result.
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { blockAddressOf } from '../../lib/terraform/addresses';
import { check } from '../cli/harness';
import { afterFix } from './source';

function casesIn(kind: string) {
  const root = join(__dirname, 'fixtures', kind);
  return readdirSync(root).map((name) => ({
    name,
    path: join(root, name),
    ...JSON.parse(readFileSync(join(root, name, 'expect.json'), 'utf8')),
  }));
}

test.each(casesIn('source'))('$name: $why', ({ path, rule }) => {
  const { code, findings } = check(path);
  expect(findings.map((finding) => finding.rule)).toEqual(rule ? [rule] : []);
  expect(code).toBe(rule ? 1 : 0);
});

describe.each(casesIn('reports'))('$name', ({ path, resources }) => {
  test('the hazard raises one finding, which names its resources', () => {
    const { findings } = check(join(path, 'hazard'));
    expect(findings).toHaveLength(1);
    expect(findings[0].resources.map(blockAddressOf)).toEqual(expect.arrayContaining(resources));
  });

  test("the author's cure raises none", () => {
    expect(check(join(path, 'clean'))).toMatchObject({ code: 0, findings: [] });
  });

  test('fix cures it, unless the finding says that it cannot', () => {
    const [{ repairable }] = check(join(path, 'hazard')).findings;
    expect(check(afterFix(join(path, 'hazard'))).findings).toHaveLength(repairable ? 0 : 1);
  });
});
