// What the gate costs where changes take no time, so that nothing hides its own work.
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { Workspace } from '../test/support';
import { processesOf } from '../test/support/gate/running';
import { median, megabytes, progress, ratio, type Row } from './report';

const TICKS_PER_SECOND = 100;
const PARALLELISM = 10;

/** The processor time of all our children that have ended, and of theirs, in milliseconds. */
function childrenTime(): number {
  const fields = readFileSync('/proc/self/stat', 'utf8').split(') ')[1].split(' ');
  return ((Number(fields[13]) + Number(fields[14])) * 1000) / TICKS_PER_SECOND;
}

interface Contender {
  readonly gated: boolean;
  readonly usesSavedPlan?: boolean;
  readonly knowsPlan?: boolean;
}

async function applied(count: number, { gated, usesSavedPlan, knowsPlan }: Contender) {
  const workspace = new Workspace({ engine: 'terraform' });
  let memory = 0;
  const sampler = setInterval(() => {
    const sum = processesOf(workspace).reduce((total, each) => total + each.megabytes, 0);
    memory = Math.max(memory, sum);
  }, 250);
  try {
    const resource = { null_resource: { each: { count, triggers: { index: '${count.index}' } } } };
    workspace.write({ 'main.tf.json': { resource } });
    // As `init` would leave it for this configuration.
    const lock = join(workspace.dir, '.terraform.lock.hcl');
    writeFileSync(lock, readFileSync(lock, 'utf8').replace(/provider "\S+azurerm" \{[^}]*\}/, ''));
    if (usesSavedPlan) await workspace.run(['plan', '-out=saved']);

    workspace.gated = gated;
    // A timeline names every change, and so needs the plan where no rule does.
    const env = knowsPlan ? { SAFE_ORDER_TIMELINE: 'apply.svg' } : {};
    const [start, before] = [performance.now(), childrenTime()];
    await workspace.apply({ parallelism: PARALLELISM, args: usesSavedPlan ? ['saved'] : [], env });
    const result = { time: performance.now() - start, processor: childrenTime() - before, memory };
    if (knowsPlan && !readFileSync(join(workspace.dir, 'apply.svg'), 'utf8').includes('each[0]'))
      throw new Error('The gate did not learn the plan.');
    return result;
  } finally {
    clearInterval(sampler);
    await workspace.dispose();
  }
}

/** Runs two contenders in turn, and gives the medians of a figure. */
async function compared(count: number, rounds: number, ...contenders: [Contender, Contender]) {
  const runs: Awaited<ReturnType<typeof applied>>[][] = [[], []];
  for (let round = 0; round < rounds; round++)
    for (const at of [0, 1]) runs[at].push(await applied(count, contenders[at]));
  return (figure: 'time' | 'processor' | 'memory') =>
    runs.map((own) => median(own.map((run) => run[figure]))) as [number, number];
}

export async function benchGateCost(): Promise<Row[]> {
  progress('Gate: 1,500 instant resources');
  const many = await compared(1_500, 3, { gated: true }, { gated: false });
  const [withGate, without] = many('memory');
  const rows = [
    ratio('1,500 instant resources, processor time: gate / plain', many('processor'), {
      atMost: 1.1,
    }),
    {
      work: '… further memory, all processes',
      measured: megabytes(withGate - without),
      target: '≤ 100 MB',
      isMet: withGate - without <= 100,
    },
  ];
  for (const usesSavedPlan of [true, false]) {
    const work = `200 instant resources, ${usesSavedPlan ? 'saved plan' : 'no saved plan'}: knowing the plan / not`;
    progress(`Gate: ${work}`);
    const gate = { gated: true, usesSavedPlan };
    const of = await compared(200, 7, { ...gate, knowsPlan: true }, gate);
    rows.push(ratio(work, of('time'), { atMost: 1.1 }));
  }
  return rows;
}
