import { withoutCiCommands } from '../terraform/log-text';

/** Where a command's words go. */
export interface Terminal {
  readonly out: (data: string | Buffer) => void;
  readonly error: (text: string) => void;
  /** The width to wrap at. Absent in a log, where whole lines are easier to search. */
  readonly columns?: number;
}

/** Shows control characters as escapes, so that a name cannot steer a terminal or a CI runner. */
export function printable(text: string): string {
  return withoutCiCommands(
    text.replace(
      /[\p{Cc}\u2028\u2029\u202a-\u202e\u2066-\u2069\ufffe\uffff]/gu,
      (character) => `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`,
    ),
  );
}

/** Breaks text between words. A word that is too long gets a line of its own. */
export function wrap(text: string, width: number): string[] {
  const lines: string[] = [];
  let line = '';
  for (const word of text.split(' ')) {
    if (line !== '' && line.length + word.length >= width) {
      lines.push(line);
      line = word;
    } else line += line === '' ? word : ` ${word}`;
  }
  return [...lines, line];
}

/** A paragraph after a label, with its later lines under its first. */
export function paragraph(label: string, text: string, columns = Infinity): string {
  return (
    label + wrap(printable(text), columns - label.length).join(`\n${' '.repeat(label.length)}`)
  );
}

export function counted(count: number, noun: string): string {
  return `${count} ${noun}${count === 1 ? '' : 's'}`;
}

/** A path as one word of a command that the user may paste into a shell. */
export function shellWord(path: string): string {
  if (/^[\p{L}\p{N}_./\\:@+,=-]+$/u.test(path)) return path;
  return /["$`!]/.test(path) ? `'${path.replaceAll("'", "'\\''")}'` : `"${path}"`;
}
