import { createHash } from 'node:crypto';

// A value that is unknown before the apply stands in a string as `«stack|name»`. Equal symbols are
// equal values. Different symbols are taken for different values, unless one is doubtful.

const SYMBOL = /«[^«»]*»/g;

const LOOP = /each\.key#\w+/g;

export function digest(text: string): string {
  return createHash('sha256').update(text).digest('hex').slice(0, 8);
}

/** Stands for something with a name: a variable, a module output, a computed attribute. */
export function symbol(stack: string, name: string): string {
  // Slashes would read as segments of a resource ID.
  return `«${`${stack}|${name}`.replace(/[«»]/g, '').replaceAll('/', '∕')}»`;
}

/** Stands for an expression that could come out as anything. Its text may be secret. */
export function doubtfulSymbol(stack: string, expression: string, loops: string[] = []): string {
  return `«?${symbol(stack, [`expression ${digest(expression)}`, ...loops].join(' ')).slice(1)}`;
}

/** True when part of the text is unknown before the apply. */
export function isSymbolic(text: string): boolean {
  return text.includes('«');
}

/** True when the whole text is a variable, or an expression that could not be followed. */
export function isFromInput(text: string): boolean {
  return /^«[^«»]*\|(var\.|expression )[^«»]*»$/.test(text);
}

export function symbolsIn(text: string): string[] {
  return text.match(SYMBOL) ?? [];
}

export function isDoubtful(text: string): boolean {
  return text.includes('«?');
}

export function withoutDoubt(text: string): string {
  return text.replaceAll('«?', '«');
}

/** Names a `count` or `for_each` that is not known. It shows in whatever differs between its instances. */
export function loopOver(collection: string): string {
  return `each.key#${digest(collection)}`;
}

export function loopsIn(text: string): string[] {
  return text.match(LOOP) ?? [];
}

export function replaceSymbols(text: string, textOf: (symbol: string) => string): string {
  return text.replace(SYMBOL, textOf);
}

/** Whether a doubtful text could come out equal to another, judging by its known ends. */
export function couldEqual(doubtful: string, other: string): boolean {
  const ends = (text: string) => {
    const known = text.split(SYMBOL);
    return { start: known[0] ?? '', end: known.at(-1) ?? '' };
  };
  const [a, b] = [ends(doubtful), ends(other)];
  return (
    (a.start.startsWith(b.start) || b.start.startsWith(a.start)) &&
    (a.end.endsWith(b.end) || b.end.endsWith(a.end))
  );
}

/** Drops the stack names from symbols, for people and for names that must not follow the stack's. */
export function readable(text: string): string {
  return text.replace(/«\??(?:[^«»|]*\|)?([^«»]*)»/g, '<$1>');
}

/** Stands for the test whether something unknown equals one known value. */
export function equalitySymbol(subject: string, value: string): string {
  return doubtfulSymbol('', subject, [...loopsIn(subject), `is ${digest(value)}`]);
}

/** What an `equalitySymbol` tests, which can equal only one value. Any other test is its own subject. */
export function subjectOf(test: string): string {
  return test.replace(/ is \w+»$/, '»');
}
