// Undoes what terminals, CI and Terragrunt have done to an engine's output.
import { stripVTControlCharacters } from 'node:util';
import { isObject, type Json, type JsonObject, textOf } from '../../terraform/json';

export interface LogLine {
  readonly text: string;
  /** The Terragrunt unit that printed it. */
  readonly unit?: string;
  /** Set for a line that `-json` wrote. */
  readonly event?: Json;
}

/** What the tools around an engine put before its lines is never longer. */
export const MAX_MARGIN = 400;

/** A colour whose escape character was lost or spelled out on the way. */
const COLOUR = /(?:\^\[|\\e|\\033|\\x1b|\\u001b|[←␛\uFFFD])?\[[\d;]{1,16}m/g;
/** An object that `jq` or `validate -json` has spread over lines. */
const SPREAD_OBJECT = /^( {0,8})\{\n(?:\1[ \t].*\n)+\1\},?$/gm;
const JSON_LINE = /"(@level|diagnostics?|msg)"\s*:/;
/** Terragrunt's default format, and `key-value`. */
const UNIT_PREFIX =
  /\b(?:STD(?:OUT|ERR) +\[([^\]]+)\] (?:\S+: ?)?|level=std(?:out|err) prefix=(\S+) .*?\bmsg=)/;
/** Terragrunt ends by printing each unit's errors again, indented under this. */
const REPEATED_ERRORS =
  /\* Failed to execute ".*" in (?:\.\/)?(\S+?)(?:\/\.terragrunt-cache\/\S*)?$/;
const END_OF_REPEAT = /^\W*exit status \d+$/;

export function linesOf(log: string): LogLine[] {
  let repeating: string | undefined;
  return cleanLines(log)
    .flatMap(unwrapped)
    .map((line) => {
      if (line.unit !== undefined) return line;
      repeating = REPEATED_ERRORS.exec(line.text.slice(0, 4 * MAX_MARGIN))?.[1] ?? repeating;
      const unit = repeating === '.' ? undefined : repeating;
      if (END_OF_REPEAT.test(line.text)) repeating = undefined;
      return { ...line, unit };
    });
}

function cleanLines(log: string): string[] {
  return stripVTControlCharacters(log)
    .replace(COLOUR, '')
    .replace(/\r\n?|%0A/g, '\n')
    .replaceAll('\u00A0', ' ')
    .replace(SPREAD_OBJECT, (object) => object.replaceAll('\n', ''))
    .split('\n');
}

function unwrapped(line: string): LogLine[] {
  const prefix = UNIT_PREFIX.exec(line.slice(0, MAX_MARGIN));
  const unit = prefix?.[1] ?? prefix?.[2];
  const text = prefix ? line.slice(prefix.index + prefix[0].length) : line;
  const event = jsonIn(text);
  if (!isObject(event) || typeof event.msg !== 'string') return [{ text, unit, event }];
  return cleanLines(event.msg.replace(/\n$/, '')).map((inner) => ({
    text: inner,
    unit: unitOf(event),
    event: jsonIn(inner),
  }));
}

function unitOf(record: JsonObject): string | undefined {
  const unit = textOf(record['working-dir'] ?? record.workingDir ?? record.prefix);
  return unit?.replace(/^\[|\] ?$|\/\.terragrunt-cache\/.*/g, '');
}

function jsonIn(line: string): Json | undefined {
  if (!JSON_LINE.test(line) || /Error: |│/.test(line.slice(0, line.indexOf('{')))) return undefined;
  try {
    return JSON.parse(line.slice(line.indexOf('{'), line.lastIndexOf('}') + 1)) as Json;
  } catch {
    return undefined;
  }
}
