import { withoutCiCommands } from '../../terraform/log-text';

const SECRET_NAME =
  /SECRET|PASSWORD|PASSPHRASE|(TOKEN|KEY|CERTIFICATE|CREDENTIALS?|_PAT|CONNECTION_?STRING)$/i;

/** Anything shorter occurs in ordinary output too often to be masked. */
const SHORTEST_SECRET = 4;
const SHORTEST_OTHER_VALUE = 8;

const masks = new Map<string, string>();

/** From now on, prints `<name>` wherever the value, or one line of it, would appear. */
export function mask(name: string, value: string): void {
  const shortest = SECRET_NAME.test(name) ? SHORTEST_SECRET : SHORTEST_OTHER_VALUE;
  for (const line of value.split(/[\r\n]+/).map((part) => part.trim())) {
    if (line.length < shortest) continue;
    for (const spelling of [line, encodeURIComponent(line), JSON.stringify(line).slice(1, -1)]) {
      masks.set(spelling, `<${name}>`);
    }
  }
}

export function maskInheritedSecrets(): void {
  for (const [name, value = ''] of Object.entries(process.env)) {
    if (SECRET_NAME.test(name)) mask(name, value);
  }
}

/** The runner's own words, which quote names and Azure's messages. */
export function print(line: string): void {
  process.stdout.write(`${withoutCiCommands(masked(line))}\n`);
}

/** A line of the user's program. It may mean its commands: `task.setsecret` hides its own value. */
export function relay(line: string): void {
  process.stdout.write(`${masked(line)}\n`);
}

export function masked(line: string): string {
  const longestFirst = [...masks].sort(([a], [b]) => b.length - a.length);
  return longestFirst.reduce((text, [value, name]) => text.split(value).join(name), line);
}
