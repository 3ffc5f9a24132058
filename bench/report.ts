/** One line of the benchmark's table. */
export interface Row {
  readonly work: string;
  readonly measured: string;
  readonly target?: string;
  readonly isMet?: boolean;
}

export const progress = (text: string) => process.stderr.write(`${text} ...\n`);
export const seconds = (milliseconds: number) =>
  `${(milliseconds / 1000).toFixed(milliseconds < 5000 ? 2 : 1)} s`;
export const milliseconds = (time: number) => `${Math.round(time)} ms`;
export const megabytes = (amount: number) => `${Math.round(amount)} MB`;

export function median(values: readonly number[]): number {
  return values.toSorted((a, b) => a - b)[Math.floor(values.length / 2)] ?? NaN;
}

/** A row for the ratio of two measurements. */
export function ratio(
  work: string,
  [a, b]: readonly [number, number],
  bound?: { readonly atMost: number } | { readonly atLeast: number },
  unit = seconds,
): Row {
  const measured = `${(a / b).toFixed(2)}× (${unit(a)} / ${unit(b)})`;
  if (!bound) return { work, measured };
  return 'atMost' in bound
    ? { work, measured, target: `≤ ${bound.atMost}×`, isMet: a / b <= bound.atMost }
    : { work, measured, target: `≥ ${bound.atLeast}×`, isMet: a / b >= bound.atLeast };
}

/** The manual has the figures, and the terminal their targets too. */
export function table(rows: readonly Row[], columns: readonly number[] = [0, 1, 2]): string {
  const lines = [
    ['Work', 'Measured', 'Target'],
    ...rows.map(({ work, measured, target = '', isMet }) => [
      work,
      measured,
      isMet === false ? `${target}, missed` : target,
    ]),
  ].map((line) => columns.map((column) => line[column]));
  const widths = columns.map((column) => Math.max(...lines.map((line) => line[column].length)));
  lines.splice(
    1,
    0,
    widths.map((width) => '-'.repeat(width)),
  );
  return lines
    .map((line) => `| ${line.map((cell, column) => cell.padEnd(widths[column])).join(' | ')} |\n`)
    .join('');
}
