import { timeline } from '../../lib/cli/gate/timeline';

test('the picture has a bar for each span, and a name stays text', () => {
  const spans = [
    { kind: 'waited', start: 1_000, end: 3_000 },
    { kind: 'failed', start: 3_000, end: 5_000 },
  ];
  const picture = timeline([{ label: 'create a "<script>&\n"', parent: 'east', spans }]);
  expect(picture).toContain('"&#60;script&#62;&#38;\\u000a"');
  expect(picture.match(/width="320.0"/g)).toHaveLength(2);
  expect(timeline([])).not.toMatch(/NaN|Infinity/);
});
