// Reads the errors out of an engine's output.
import type { Failure } from '../../analysis/failures/apply-log';
import { isObject, type Json, objectsIn, textOf } from '../../terraform/json';
import { type LogLine, MAX_MARGIN } from './lines';
import { PROGRESS } from './progress';

/** Not "Original Error:", which lies within a message. */
const HEADING = /(?<![a-z] ?|[A-Z])(Error|Warning): /;
/** How Terraform 0.11 lists its errors. */
const LISTED = /^\s*\* ((?:module\.[\w-]+\.)*[a-z\d]+_\w+\.[\w-]+)(?:\.\d+)?(?: \(\w+\))?: (.*)/;
/** The gate's line on a lost write, which comes after the engine has ended well. */
const GATE = /\bsafe-(?:terraform|tofu): /;
const LOST_WRITE =
  /safe-\w+: (?:create|update|delete) (\S.*?)(?: #\d+)? (reported success, but .*)/;
const SUBJECT = /(?:^|[^\w ]|\s\s)\s*with ([\w-]+\.[\w-].*),\s*$/;
const PLACE =
  /\bon (\S.*?) line \d+(?:, in (?:resource "(\w+)" "([\w-]+)"|resource\.(\w+\.[\w-]+)))?.*:\s*$/;
/** The engine's own complaint about a provider's answer has no `with` line. */
const NAMED_IN_TEXT = /When applying changes to\s+(\S.{0,2000}?),\s+provider\s/;
const SOURCE_LINE = /^\W*\d+: /;
/** The corner of a box, from a console that cannot show it. */
const GARBLED_CORNER = /^\s*([^ -~]{1,3}|\?)\s*$/;
/** What CI or a wrapper adds after any failure. */
const EXIT_REPORT =
  /^Error: .{0,200}\b(exited|failed|completed) with (exit )?(code|status)\W+\d+\W*$/i;
/** No line that names a resource or a file is longer. */
const MAX_PLACE = 2000;
/** What a log that lost its start can still hold of its first error. */
const MAX_CUT_LINES = 200;

function failuresInEvent(event: Json): Failure[] {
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
  readonly isCut?: boolean;
  /** It came after the top of a box, so only the bottom ends it. */
  readonly isBoxed?: boolean;
}

/** Follows the lines of one unit. */
export class ErrorReader {
  private readonly failures: Failure[] = [];
  private open?: Open = { margin: /^.{0,400}?│|^/, lines: [], isCut: true };
  private isAtTopOfBox = false;

  read({ text: line, event }: LogLine): void {
    if (event !== undefined) {
      this.end().push(...failuresInEvent(event));
      return;
    }
    const { open } = this;
    const isWithin = open?.margin.test(line) ?? false;
    const content = open ? line.replace(open.margin, '') : line;
    // Some providers quote the service's own `Error:` at the start of a line.
    const heading = open?.isBoxed && isWithin ? null : HEADING.exec(line.slice(0, MAX_MARGIN));
    const isBoxed = this.isAtTopOfBox && line.includes('│');
    this.isAtTopOfBox = line.includes('╷');
    const [, address, listed] = LISTED.exec(line) ?? [];

    const [, loser, loss] = LOST_WRITE.exec(line.slice(0, MAX_PLACE)) ?? [];

    if (loss !== undefined) this.end().push({ message: loss, address: loser });
    else if (listed !== undefined) {
      // Its heading only counts the errors, and so may its first entry.
      if (open?.address === undefined) this.open = undefined;
      this.end();
      if (!/^\d+ errors?\b/.test(listed)) this.open = { margin: /^/, lines: [listed], address };
    } else if (
      heading &&
      (!isWithin || open?.isCut || !/[a-z]/i.test(content.split(heading[0])[0] ?? ''))
    ) {
      this.end();
      const margin = marginLike(line.slice(0, heading.index));
      if (heading[1] === 'Error')
        this.open = { margin, lines: [line.slice(heading.index)], isBoxed };
    } else if (line.includes('╵')) this.end(true);
    else if (line.includes('╷') || PROGRESS.test(line) || GATE.test(line)) this.end();
    else if (open && !GARBLED_CORNER.test(content)) readInto(open, content);
  }

  end(closesBox = false): Failure[] {
    const { open } = this;
    this.open = undefined;
    if (!open) return this.failures;
    const { lines, address, file, isCut } = open;
    const message = lines.join('\n').trim();
    const counts = isCut
      ? (closesBox || address !== undefined) && message !== '' && lines.length <= MAX_CUT_LINES
      : address !== undefined || !EXIT_REPORT.test(lines[0]?.trim() ?? '');
    if (counts)
      this.failures.push({
        message,
        address: address ?? NAMED_IN_TEXT.exec(message)?.[1],
        file,
        isCut,
      });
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
