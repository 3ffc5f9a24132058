const MINUTES: Readonly<Record<string, number>> = {
  h: 60,
  m: 1,
  s: 1 / 60,
  ms: 1 / 60e3,
  us: 1 / 60e6,
  µs: 1 / 60e6,
  ns: 1 / 60e9,
};
const TERM = /(\d+(?:\.\d*)?|\.\d+)(ns|us|µs|ms|s|m|h)/gy;

/** Reads one of Terraform's durations, such as `1h30m`. Returns nothing for any other text. */
export function minutesIn(duration: string): number | undefined {
  let minutes = 0;
  let length = 0;
  for (const [term, amount, unit = ''] of duration.matchAll(TERM)) {
    minutes += Number(amount) * (MINUTES[unit] ?? 0);
    length += term.length;
  }
  return length > 0 && length === duration.length ? minutes : undefined;
}
