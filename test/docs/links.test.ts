import { existsSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { deadLinksIn } from './links';
import { pages, REPOSITORY } from './pages';

test('every link leads to a file, and every fragment to a heading', () => {
  expect(deadLinksIn(REPOSITORY, ['API.md', ...pages.map(({ name }) => name)])).toEqual([]);
});

test('a missing file, picture or heading is noticed', () => {
  const folder = mkdtempSync(join(tmpdir(), 'safe-order-links-'));
  const alive = [
    'b.md',
    'b.md#the-fix-command',
    'b.md#the-fix-command-1',
    '#own',
    'https://a.test#x',
  ];
  const dead = ['c.md', 'b.md#the-fix-command-2', 'b.md#comment', 'b.md#own', '#the-fix-command'];
  const links = [...alive, ...dead].map((link) => `[text](${link})`).join(' ');
  writeFileSync(join(folder, 'a.md'), `# Own\n\n${links} ![text](c.svg) \`[code](d.md)\``);
  writeFileSync(
    join(folder, 'b.md'),
    '# The `fix` command\n\n## The fix: command?\n\n```sh\n# comment\n```',
  );
  const found = deadLinksIn(folder, ['a.md']);
  rmSync(folder, { recursive: true });
  expect(found).toEqual([...dead, 'c.svg'].map((link) => `a.md: ${link}`));
});

test('every path of the repository that a page names exists', () => {
  const named = pages.flatMap(({ name, text }) =>
    [...text.matchAll(/`((?:lib|test|bench|scripts|examples|docs|promises)\/[a-z\d./-]*)`/g)].map(
      ([, path]) => ({ name, path }),
    ),
  );
  expect(named.length).toBeGreaterThan(10);
  expect(named.filter(({ path }) => !existsSync(join(REPOSITORY, path)))).toEqual([]);
});
