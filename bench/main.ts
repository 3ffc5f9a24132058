// Measures every contender in one run. Names narrow it: `npm run bench -- lanes start-up`.
// `--write` puts the table into docs/performance.md and the picture into docs/timeline.svg.
import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { gateBenchmarks } from './gate';
import { benchKusto } from './kusto';
import { benchLanes } from './lanes';
import { type Row, table } from './report';
import { benchStartUp } from './start-up';
import { benchSynthesis } from './synthesis';
import { svgTimeline } from './timeline';

const PAGE = 'docs/performance.md';
const words = process.argv.slice(2);
const writesDocs = words.includes('--write');

const BENCHMARKS: Record<string, () => Promise<Row[]>> = {
  async kusto() {
    const { rows, runs } = await benchKusto();
    const folder = writesDocs ? 'docs' : '.tools';
    mkdirSync(folder, { recursive: true });
    writeFileSync(`${folder}/timeline.svg`, svgTimeline(runs));
    console.error(`The timeline is in ${folder}/timeline.svg.`);
    return rows;
  },
  lanes: benchLanes,
  ...gateBenchmarks,
  synthesis: benchSynthesis,
  'start-up': benchStartUp,
};

async function main(names: string[]): Promise<void> {
  if (names.some((name) => writesDocs || !(name in BENCHMARKS))) {
    throw new Error(`Give --write alone, or some of: ${Object.keys(BENCHMARKS).join(', ')}.`);
  }
  const rows: Row[] = [];
  for (const [name, run] of Object.entries(BENCHMARKS)) {
    if (names.length === 0 || names.includes(name)) rows.push(...(await run()));
  }
  console.log(`\n${table(rows)}`);
  if (writesDocs)
    writeFileSync(PAGE, readFileSync(PAGE, 'utf8').replace(/^(\|.*\n)+/m, table(rows)));
}

main(words.filter((word) => word !== '--write')).catch((error: Error) => {
  console.error(error.message);
  process.exit(1);
});
