// Reads the errors out of what an engine printed, after whatever terminals and CI have done to it.
import { stripVTControlCharacters } from 'node:util';
import { isObject, type Json, objectsIn, textOf } from '../terraform/json';

/** One error of a run. */
export interface Failure {
  /** Its summary and detail, from `Error:` on. */
  readonly message: string;
  /** The resource, as closely as the log names it. */
  readonly address?: string;
  /** The file that declares the resource. */
  readonly file?: string;
}

/** A colour whose escape character was lost or spelled out on the way. */
const COLOUR = /(?:\^\[|\\e|\\033|\\x1b|\\u001b|[←␛\uFFFD])?\[[\d;]{1,16}m/g;
/** An object that `jq` or `validate -json` has spread over lines. */
const SPREAD_OBJECT = /^( {0,8})\{\n(?:\1[ \t].*\n)+\1\},?$/gm;
/** Not "Original Error:", which lies within a message. */
const HEADING = /(?<![a-z] ?|[A-Z])(Error|Warning): /;
/** How Terraform 0.11 lists its errors. */
const LISTED = /^\s*\* ((?:module\.[\w-]+\.)*[a-z\d]+_\w+\.[\w-]+)(?:\.\d+)?(?: \(\w+\))?: (.*)/;
const SUBJECT = /(?:^|[^\w ]|\s\s)\s*with ([\w-]+\.[\w-].*),\s*$/;
const PLACE =
  /\bon (\S.*?) line \d+(?:, in (?:resource "(\w+)" "([\w-]+)"|resource\.(\w+\.[\w-]+)))?.*:\s*$/;
const SOURCE_LINE = /^\W*\d+: /;
const PROGRESS =
  /: (Still )?(creating|modifying|destroying|reading|refreshing state)\.\.\.|: \w+ complete after /i;
/** What the tools around an engine put before its lines is never longer. */
const MAX_MARGIN = 400;
/** Nor is a line that names a resource or a file. */
const MAX_PLACE = 2000;

export function failuresIn(log: string): Failure[] {
  const reader = new Reader();
  for (const line of linesOf(log)) {
    const reported = failuresInJson(line);
    if (reported) reader.add(reported);
    else reader.read(line);
  }
  return reader.end();
}

/** Whether a text is the output of a run, and not just words from an error. */
export function isOutputOfRun(log: string): boolean {
  return PROGRESS.test(log) || /"@level"|\b(Terraform|OpenTofu) |Plan: \d|complete! /.test(log);
}

function linesOf(log: string): string[] {
  return stripVTControlCharacters(log)
    .replace(COLOUR, '')
    .replace(/\r\n?|%0A/g, '\n')
    .replaceAll('\u00A0', ' ')
    .replace(SPREAD_OBJECT, (object) => object.replaceAll('\n', ''))
    .split('\n');
}

/** Returns nothing for a line that `-json` did not write. */
function failuresInJson(line: string): Failure[] | undefined {
  if (!/"(@level|diagnostics?)"\s*:/.test(line)) return undefined;
  let event: Json;
  try {
    event = JSON.parse(line.slice(line.indexOf('{'), line.lastIndexOf('}') + 1)) as Json;
  } catch {
    return undefined;
  }
  return objectsIn(event)
    .flatMap(({ diagnostic, diagnostics }) => objectsIn(diagnostic ?? diagnostics))
    .filter(({ severity }) => severity === 'error')
    .map(({ summary, detail, address, range }) => ({
      message: `Error: ${textOf(summary) ?? ''}\n${textOf(detail) ?? ''}`.trim(),
      address: textOf(address),
      file: isObject(range) ? textOf(range.filename) : undefined,
    }));
}

interface Open {
  /** Matches what stands before each of its lines: a time, a job's name, the side of a box. */
  readonly margin: RegExp;
  readonly lines: string[];
  address?: string;
  file?: string;
}

class Reader {
  private readonly failures: Failure[] = [];
  private open?: Open;

  add(failures: readonly Failure[]): void {
    this.end().push(...failures);
  }

  read(line: string): void {
    const { open } = this;
    const isWithin = open?.margin.test(line) ?? false;
    const content = open ? line.replace(open.margin, '') : line;
    const heading = HEADING.exec(line.slice(0, MAX_MARGIN));
    const [, address, listed] = LISTED.exec(line) ?? [];

    if (listed !== undefined) {
      // Its heading only counts the errors, and so may its first entry.
      if (open?.address === undefined) this.open = undefined;
      this.end();
      if (!/^\d+ errors?\b/.test(listed)) this.open = { margin: /^/, lines: [listed], address };
    } else if (heading && (!isWithin || !/[a-z]/i.test(content.split(heading[0])[0] ?? ''))) {
      this.end();
      const margin = marginLike(line.slice(0, heading.index));
      if (heading[1] === 'Error') this.open = { margin, lines: [line.slice(heading.index)] };
    } else if (line.includes('╵') || PROGRESS.test(line)) this.end();
    else if (open) readInto(open, content);
  }

  end(): Failure[] {
    if (this.open) {
      const { lines, address, file } = this.open;
      this.failures.push({ message: lines.join('\n').trim(), address, file });
    }
    this.open = undefined;
    return this.failures;
  }
}

function readInto(open: Open, content: string): void {
  const short = content.length > MAX_PLACE ? '' : content;
  const [, subject] = SUBJECT.exec(short) ?? [];
  const [, file, type, name, inJson] = PLACE.exec(short) ?? [];
  if (subject !== undefined) open.address ??= subject;
  else if (file !== undefined) {
    open.file ??= file;
    open.address ??= type && name ? `${type}.${name}` : inJson;
  } else if (open.file === undefined || !SOURCE_LINE.test(content)) open.lines.push(content);
}

/** The same margin at any other time of day, with or without its spaces. */
function marginLike(margin: string): RegExp {
  const pattern = margin
    .trim()
    .replace(/[^\w\s]/g, '\\$&')
    .replace(/\d+/g, '\\d+')
    .replace(/\s+/g, '\\s*');
  return new RegExp(`^\\s*${pattern}`);
}
