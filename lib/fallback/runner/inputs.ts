import { type TaskInputs, type TaskName, variableFor } from './contract';
import { millisecondsIn } from '../../terraform/durations';
import { Permanent } from './errors';

type Input =
  | { [Task in TaskName]: keyof TaskInputs[Task] }[TaskName]
  | 'timeout'
  | 'retry_delay'
  | 'request_timeout';

const SYNTHESIZE_AGAIN = 'Check the value that the construct was given, and synthesize again.';

export function textInput(input: Input, fallback?: string): string {
  const value = process.env[variableFor(input)] || fallback;
  if (value === undefined) throw new Permanent(`${variableFor(input)} is empty.`, SYNTHESIZE_AGAIN);
  return value;
}

export function durationInput(input: Input, fallback?: string): number {
  const text = textInput(input, fallback);
  const ms = millisecondsIn(text);
  if (ms === undefined) {
    throw new Permanent(
      `${variableFor(input)} is "${text}", which is not a duration.`,
      'Use a number with a unit, such as "90s", "20m" or "1h30m".',
    );
  }
  return ms;
}

export function listInput(input: Input): string[] {
  return Object.values(mapInput(input));
}

export function mapInput(input: Input): Record<string, string> {
  const parsed = parseJson(textInput(input, '{}'));
  const entries = Object.entries(parsed ?? {});
  if (parsed === undefined || entries.some(([, value]) => typeof value === 'object')) {
    // The value stays out of the message: it may hold secrets.
    throw new Permanent(`${variableFor(input)} must hold only text, never null.`, SYNTHESIZE_AGAIN);
  }
  return Object.fromEntries(entries.map(([key, value]) => [key, String(value)]));
}

/** A JSON object or array. Parse errors are dropped, since they quote the text. */
export function parseJson(text: string): object | undefined {
  try {
    const parsed: unknown = JSON.parse(text);
    return isObject(parsed) ? parsed : undefined;
  } catch {
    return undefined;
  }
}

export function isObject(value: unknown): value is object {
  return typeof value === 'object' && value !== null;
}
