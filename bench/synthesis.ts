import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { Workspace } from '../test/support';
import { medians, runNode } from './processes';
import { megabytes, progress, ratio, type Row } from './report';

const ROUNDS = 7;
const [SMALL, LARGE] = [1_000, 10_000];
const QUEUE = 20;
const APPS = {
  stacks: 'in 50 stacks',
  unrelated: 'that no rule is about',
  mixed: 'of many types, with 150 findings',
};

/** Synthesis, and `safe-order check` on what it wrote. */
export async function benchSynthesis(): Promise<Row[]> {
  const folder = mkdtempSync(join(tmpdir(), 'safe-order-bench-'));
  const outdir = (style: string, count: number) => join(folder, `${style}-${count}`);
  const synthesis =
    (style: string, count: number, queue = QUEUE) =>
    (): { time: number; memory: number } =>
      JSON.parse(
        runNode(['bench/synthesize.mjs', style, `${count}`, `${queue}`, outdir(style, count)])
          .stdout,
      );

  const rows: Row[] = [];
  const times = [SMALL, LARGE].map((count) => {
    const size = count.toLocaleString('en');
    progress(`Synthesis of ${size} resources`);
    const of = medians(ROUNDS, {
      chained: synthesis('chained', count),
      library: synthesis('library', count),
      single: synthesis('library', count, count),
      naive: synthesis('naive', count),
      reviewed: synthesis('reviewed', count),
      repaired: synthesis('repaired', count),
    });
    const bound = { atMost: 1.25 };
    rows.push(
      ratio(
        `Synthesis of ${size}: library / raw CDKTF`,
        [of('library', 'time'), of('chained', 'time')],
        bound,
      ),
      ratio('… peak memory', [of('library', 'memory'), of('chained', 'memory')], bound, megabytes),
      ratio('… `SafeOrdering` / without', [of('reviewed', 'time'), of('naive', 'time')], bound),
      ratio(
        '… with `fix` / the same edges by hand',
        [of('repaired', 'time'), of('chained', 'time')],
        bound,
      ),
    );
    return { queues: of('library', 'time'), single: of('single', 'time') };
  });
  rows.push(
    ratio('Ten times the resources, in queues of 20', [times[1].queues, times[0].queues], {
      atMost: 12,
    }),
    ratio('… in one queue', [times[1].single, times[0].single], { atMost: 12 }),
    ...benchApps(folder),
    ...(await benchCheck((count) => join(outdir('naive', count), 'stacks/bench'))),
  );
  rmSync(folder, { recursive: true });
  return rows;
}

/** A report on apps of other shapes than one stack of queues. */
function benchApps(folder: string): Row[] {
  const size = SMALL.toLocaleString('en');
  return Object.entries(APPS).map(([shape, description]) => {
    progress(`Synthesis of ${size} resources ${description}`);
    const synthesis =
      (...more: string[]) =>
      (): { time: number } =>
        JSON.parse(
          runNode(['bench/synthesize-app.mjs', shape, `${SMALL}`, join(folder, shape), ...more])
            .stdout,
        );
    const of = medians(ROUNDS, { plain: synthesis(), reviewed: synthesis('reviewed') });
    return ratio(
      `\`SafeOrdering\` / without, on ${size} ${description}`,
      [of('reviewed', 'time'), of('plain', 'time')],
      { atMost: 1.25 },
    );
  });
}

async function benchCheck(stackOf: (count: number) => string): Promise<Row[]> {
  progress('safe-order check and terraform validate');
  const check = (count: number) => () =>
    runNode(['dist/cli/main.js', 'check', join(stackOf(count), 'cdk.tf.json')], { status: 1 });
  const of = medians(ROUNDS, { small: check(SMALL), large: check(LARGE) });

  const workspace = new Workspace();
  workspace.load(stackOf(LARGE));
  const start = performance.now();
  await workspace.validate();
  const validation = performance.now() - start;
  await workspace.dispose();
  return [
    ratio('`safe-order check`: 10,000 / 1,000', [of('large', 'time'), of('small', 'time')], {
      atMost: 12,
    }),
    ratio('… `terraform validate` / `check`, on 10,000', [validation, of('large', 'time')], {
      atLeast: 1,
    }),
  ];
}
