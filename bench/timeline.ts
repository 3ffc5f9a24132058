import { nameOf } from '../test/support';
import type { Operation } from '../test/support';
import { seconds } from './report';

/** What the stand-in saw of one contender. */
export interface Run {
  readonly title: string;
  readonly operations: readonly Operation[];
}

export function spanOf({ operations }: Pick<Run, 'operations'>): number {
  return Math.max(...operations.map(({ end }) => end)) - operations[0].start;
}

const conflictsIn = ({ operations }: Run) =>
  operations.filter(({ outcome }) => outcome === 'conflict');

function summaryOf(run: Run): string {
  const refused = conflictsIn(run).length;
  const outcome = refused > 0 ? `${refused} of ${run.operations.length} refused` : 'no conflict';
  return `${run.title}: ${outcome}, ${seconds(spanOf(run))}`;
}

/** The operations of each cluster, with times counted from the first of the run. */
function rowsOf({ operations }: Run) {
  const origin = operations[0].start;
  return [...new Set(operations.map(({ parent }) => parent))].sort().map((parent) => ({
    label: nameOf(parent),
    bars: operations
      .filter((operation) => operation.parent === parent)
      .map(({ name, start, end, outcome }) => ({
        name,
        start: start - origin,
        end: end - origin,
        isRefused: outcome === 'conflict',
      })),
  }));
}

export function textTimeline(run: Run, columnsPerSecond: number): string {
  const column = (time: number) => Math.round((time * columnsPerSecond) / 1000);
  const lines = rowsOf(run).map(({ label, bars }) => {
    let line = '';
    for (const { name, start, end } of bars.filter(({ isRefused }) => !isRefused)) {
      line = `${`${line.padEnd(column(start))}[${name}`.padEnd(column(end) - 1, '=')}]`;
    }
    const refused = bars.filter(({ isRefused }) => isRefused).map(({ name }) => ` x ${name}`);
    return `  ${label}  ${line}${refused.join('')}`;
  });
  return [summaryOf(run), ...lines].join('\n');
}

const [WIDTH, LEFT, RIGHT, ROW, HEADING] = [860, 84, 24, 12, 40];

export function svgTimeline(runs: readonly Run[]): string {
  const longest = Math.max(...runs.map(spanOf));
  const x = (time: number) => Math.round(LEFT + (time * (WIDTH - LEFT - RIGHT)) / longest);
  const parts: string[] = [];
  let y = 0;
  for (const run of runs) {
    y += HEADING;
    parts.push(`<text x="16" y="${y - 10}" class="title">${summaryOf(run)}</text>`);
    for (const { label, bars } of rowsOf(run)) {
      parts.push(`<text x="${LEFT - 8}" y="${y + 8}" text-anchor="end">${label}</text>`);
      for (const { start, end } of bars.filter(({ isRefused }) => !isRefused)) {
        parts.push(
          `<rect x="${x(start)}" y="${y}" width="${x(end) - x(start) - 1}" height="9" rx="2" fill="#1f77b4"/>`,
        );
      }
      const after = x(Math.max(...bars.map(({ end }) => end))) + 4;
      const crosses = '× '.repeat(bars.filter(({ isRefused }) => isRefused).length);
      if (crosses) parts.push(`<text x="${after}" y="${y + 9}" class="refused">${crosses}</text>`);
      y += ROW;
    }
  }
  parts.push(`<path d="M${LEFT} ${y + 8}H${WIDTH - RIGHT}" stroke="#8c959f"/>`);
  for (let time = 0; time <= longest; time += 20_000) {
    parts.push(`<text x="${x(time)}" y="${y + 22}" text-anchor="middle">${time / 1000} s</text>`);
  }
  return [
    `<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 ${WIDTH} ${y + 34}" font-family="sans-serif" font-size="10" fill="#57606a" role="img">`,
    `<title>${runs.map(summaryOf).join('; ')}</title>`,
    '<style>.title{font-size:14px;font-weight:600;fill:#1f2328}.refused{font-size:14px;font-weight:700;fill:#cf222e}</style>',
    '<rect width="100%" height="100%" fill="#fff"/>',
    ...parts,
    '</svg>\n',
  ].join('\n');
}
