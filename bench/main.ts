// Measures every contender in one run. Names narrow it: `npm run bench -- lanes start-up`.
// `--write` puts the tables into docs/performance.md and the picture into docs/timeline.svg.
// `--repository=DIR` names public code for `check --recursive`.
import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { benchCriticalPath } from './critical-path';
import { benchGate } from './gate';
import { parseArgs } from 'node:util';
import { format, resolveConfig } from 'prettier';
import { benchKusto } from './kusto';
import { benchLanes } from './lanes';
import { benchLocks } from './locks';
import { type Row, table } from './report';
import { benchSource } from './source';
import { benchStartUp } from './start-up';
import { benchSynthesis } from './synthesis';
import { svgTimeline } from './timeline';

const PAGE = 'docs/performance.md';
const { values, positionals } = parseArgs({
  options: { write: { type: 'boolean' }, repository: { type: 'string' } },
  allowPositionals: true,
});
const writesDocs = values.write === true;

const BENCHMARKS: Record<string, () => Row[] | Promise<Row[]>> = {
  async kusto() {
    const { rows, runs } = await benchKusto();
    const folder = writesDocs ? 'docs' : '.tools';
    mkdirSync(folder, { recursive: true });
    writeFileSync(`${folder}/timeline.svg`, svgTimeline(runs));
    console.error(`The timeline is in ${folder}/timeline.svg.`);
    return rows;
  },
  lanes: benchLanes,
  gate: benchGate,
  'critical-path': benchCriticalPath,
  locks: benchLocks,
  source: () => benchSource(values.repository),
  synthesis: benchSynthesis,
  'start-up': benchStartUp,
};

/** Replaces the table that follows a benchmark's mark. */
async function record(name: string, rows: readonly Row[]): Promise<void> {
  const place = new RegExp(`(?<=<!-- ${name} -->\n\n)(\\|.*\n)*`);
  const page = readFileSync(PAGE, 'utf8');
  if (!place.test(page)) throw new Error(`${PAGE} has no <!-- ${name} -->.`);
  const options = { ...(await resolveConfig(PAGE)), filepath: PAGE };
  writeFileSync(
    PAGE,
    await format(
      page.replace(place, () => `${table(rows, [0, 1])}\n`),
      options,
    ),
  );
}

async function main(names: string[]): Promise<void> {
  if (names.some((name) => !(name in BENCHMARKS)))
    throw new Error(`Name some of: ${Object.keys(BENCHMARKS).join(', ')}.`);
  for (const [name, run] of Object.entries(BENCHMARKS)) {
    if (names.length > 0 && !names.includes(name)) continue;
    const rows = await run();
    console.log(`\n${table(rows)}`);
    if (writesDocs) await record(name, rows);
  }
}

main(positionals).catch((error: Error) => {
  console.error(error.message);
  process.exit(1);
});
