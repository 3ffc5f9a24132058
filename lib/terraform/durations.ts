// The fallback runner bundles this file, so it imports nothing.

const UNIT_MS: Readonly<Record<string, number>> = {
  ns: 1e-6,
  us: 1e-3,
  µs: 1e-3,
  ms: 1,
  s: 1_000,
  m: 60_000,
  h: 3_600_000,
};
const TERM = /(\d+(?:\.\d*)?|\.\d+)(ns|us|µs|ms|s|m|h)/gy;

/** Reads one of Terraform's durations, such as `1h30m`. Returns nothing for any other text. */
export function millisecondsIn(duration: string): number | undefined {
  let total = 0;
  let length = 0;
  for (const [term, amount, unit = ''] of duration.matchAll(TERM)) {
    total += Number(amount) * (UNIT_MS[unit] ?? 0);
    length += term.length;
  }
  return length > 0 && length === duration.length ? total : undefined;
}

export function minutesIn(duration: string): number | undefined {
  const ms = millisecondsIn(duration);
  return ms === undefined ? undefined : ms / 60_000;
}

export function formatDuration(ms: number): string {
  const seconds = Math.ceil(ms / 1_000);
  const minutes = Math.floor(seconds / 60);
  if (minutes === 0) return `${seconds}s`;
  return seconds % 60 === 0 ? `${minutes}m` : `${minutes}m${seconds % 60}s`;
}
