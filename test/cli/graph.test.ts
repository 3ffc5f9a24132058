import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { layOut } from '../../lib/cli/drawing/svg-layout';
import {
  chained,
  colliding,
  endpoint,
  ENDPOINT,
  endpoints,
  file,
  folder,
  planOf,
  safeOrder,
} from './harness';

const draw = (content, format) => safeOrder('graph', file(content), '--format', format).stdout;

test.each([
  ['mermaid', /n0_0 -\. missing \.-> n0_1/, /n0_0 --> n0_1/],
  ['dot', /n0_0 -> n0_1 \[style=dashed/, /n0_0 -> n0_1;/],
  ['svg', /<g .*url\(#missing\)/s, /<g .*url\(#exists\)/s],
])('%s tells missing order from order that exists, and says why', (format, missing, exists) => {
  const [before, after] = [draw(colliding, format), draw(chained, format)];
  expect([missing.test(before), exists.test(before)]).toEqual([true, false]);
  expect([missing.test(after), exists.test(after)]).toEqual([false, true]);
  expect(before).toMatch(/Queue on telemetry.*A Kusto cluster accepts/s);
});

test.each([
  ['mermaid', 'this[#34;#60;b#62;#38;#92;#34;#34;]'],
  ['dot', 'this[\\"<b>&amp;\\\\\\"\\"]'],
  ['svg', 'this["&#60;b&#62;&#38;\\""]'],
])('in %s a key stays text', (format, escaped) => {
  expect(draw(planOf({ '<b>&"': {}, z: {} }), format)).toContain(escaped);
});

test.each(['mermaid', 'dot', 'svg'])('%s says so when nothing waits', (format) => {
  expect(draw(endpoints({ a: endpoint('a'), b: endpoint('b', 'other') }), format)).toContain(
    'Nothing has to wait.',
  );
});

test('a prerequisite is drawn above all that wait for it', () => {
  const instance = { allocate_params: { pool: 'lab' } };
  const resource = {
    maas_machine: { m: { pool: 'lab' } },
    maas_instance: { a: instance, b: instance },
  };
  expect(draw({ resource }, 'dot')).toMatch(
    /n0_0 \[label="maas_machine.m"\].*n0_0 -> n0_1 .*n0_0 -> n0_2 /s,
  );
});

test('two parents of one name are told apart', () => {
  const inGroup = (name, resource_group_name) => endpoint(name, 'logs', { resource_group_name });
  const drawing = draw(
    endpoints({
      a: inGroup('a', 'x'),
      b: inGroup('b', 'x'),
      c: inGroup('c', 'y'),
      d: inGroup('d', 'y'),
    }),
    'mermaid',
  );
  expect(drawing.match(/Queue on [^"]*/g)).toEqual([
    'Queue on logs (1 of 2 by that name)',
    'Queue on logs (2 of 2 by that name)',
  ]);
});

test('instances that no arrow can order are not left out', () => {
  const drawing = draw(endpoints({ all: endpoint('${count.index}', 'c', { count: 3 }) }), 'dot');
  expect(drawing).toContain('Needs a change by hand');
  expect(drawing).toContain(`[label="${ENDPOINT}.all"]`);
});

test.each([
  ['queues.svg', '<svg'],
  ['queues.mmd', 'flowchart'],
  ['queues.dot', 'digraph'],
])('the name %s chooses the format', (name, start) => {
  const out = join(folder(), name);
  expect(safeOrder('graph', file(colliding), '--out', out).code).toBe(0);
  expect(readFileSync(out, 'utf8').startsWith(start)).toBe(true);
});

test('boxes stay inside their panels and apart from each other', () => {
  const panels = [1, 7, 2, 3, 1].map((width) => ({
    title: 'Queue',
    subtitle: 'rule',
    reason: 'Because. '.repeat(width * 9),
    rows: [
      ['a.first'],
      Array.from({ length: width }, (_, at) => `module.m["${at}"].a.${'x'.repeat(at * 9 + 1)}`),
    ],
    arrows: [],
  }));
  const overlap = (a, b) =>
    a !== b &&
    a.x < b.x + b.width &&
    b.x < a.x + a.width &&
    a.y < b.y + b.height &&
    b.y < a.y + a.height;
  const overlapping = (boxes) => boxes.filter((a) => boxes.some((b) => overlap(a, b)));

  const boxes = layOut(panels, 0);
  expect(overlapping(boxes)).toEqual([]);
  for (const { width, height, nodes } of boxes) {
    const all = [...nodes.values()];
    expect(overlapping(all)).toEqual([]);
    expect(
      all.filter(
        (node) => node.x < 0 || node.x + node.width > width || node.y + node.height > height,
      ),
    ).toEqual([]);
  }
});
