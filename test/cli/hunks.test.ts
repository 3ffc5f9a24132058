import { applyPatch, structuredPatch } from 'diff';
import fc from 'fast-check';
import { hunksBetween } from '../../lib/cli/report/hunks';

const text = fc
  .tuple(
    fc.array(fc.constantFrom('a', 'b', '}', '', 'c\r'), { maxLength: 40, size: 'max' }),
    fc.boolean(),
  )
  .map(([lines, endsLine]) => lines.join('\n') + (endsLine ? '\n' : ''));

test('a short file has the hunks that the library gives', () => {
  const isSame = (before, after) => {
    const { hunks } = structuredPatch('', '', before, after, '', '', { context: 3 });
    expect(hunksBetween(before, after)).toEqual(hunks);
  };
  fc.assert(fc.property(text, text, isSame), { seed: 1, numRuns: 300 });
});

test('the hunks of a long file apply, and hold only what has changed', () => {
  const blocks = (extra) =>
    Array.from({ length: 1000 }, (_, at) => `block "b${at}" {\n${extra(at)}  a = 1\n}\n`).join(
      '\n',
    );
  const [before, after] = [blocks(() => ''), blocks((at) => (at % 5 < 3 ? '  b = 2\n' : ''))];
  const hunks = hunksBetween(before, after);
  expect(applyPatch(before, { ...structuredPatch('', '', '', ''), hunks })).toBe(after);
  const changes = hunks.flatMap(({ lines }) => lines).filter((line) => !line.startsWith(' '));
  expect(changes).toEqual(Array(600).fill('+  b = 2'));
});
