import { posix } from 'node:path';
import { symbolsIn } from '../../symbols';
import { fromSpelling, Unknown, type Value } from '../../values';
import { listOf } from '../convert';
import { bounded, characters, concatenated, isSurelySet, list, text, whole } from '../operands';
import type { Functions } from '../scope';
import { INVALID, UNDECIDED } from '../unknowns';

const POSIX_CLASSES: Readonly<Record<string, string>> = {
  alnum: 'a-zA-Z0-9',
  alpha: 'a-zA-Z',
  digit: '0-9',
  lower: 'a-z',
  upper: 'A-Z',
  space: '\\s',
  word: '\\w',
  xdigit: '0-9a-fA-F',
};
/** Terraform's engine never backtracks. Ours would, for ever, on a repeated group that itself repeats. */
const REPEATS_WITHIN_A_REPEAT = /[+*}|][^)]*\)+[+*{]/;
const [SHORT_TEXT, LONG_TEXT] = [24, 2_000];

/** Changes the known text, and takes a symbol to name the same thing afterwards. */
function onKnownText(change: (piece: string) => string): Functions[string] {
  return ([value]) => {
    if (!(value instanceof Unknown)) return change(text(value));
    const changed = value.spelling.replace(/(«[^»]*»)|[^«]+/g, (piece, symbol) =>
      symbol ? piece : change(piece),
    );
    return fromSpelling(changed, value.inputs);
  };
}

function matchesOf(pattern: string, subject: string): RegExpExecArray[] {
  if (subject.length > (REPEATS_WITHIN_A_REPEAT.test(pattern) ? SHORT_TEXT : LONG_TEXT))
    throw UNDECIDED;
  const [prefix = '', flags = ''] = /^\(\?([ims]+)\)/.exec(pattern) ?? [];
  const source = pattern
    .slice(prefix.length)
    .replaceAll('(?P<', '(?<')
    .replace(/\[:(\w+):\]/g, (all, name: string) => POSIX_CLASSES[name] ?? all);
  if (/\\[pPAzQ]|\[:\^?\w+:\]/.test(source)) throw UNDECIDED;
  let expression: RegExp;
  try {
    // Unicode mode refuses escapes that Go takes, so it serves only where the text needs it.
    expression = new RegExp(source, `g${flags}${/[\ud800-\udfff]/.test(subject) ? 'u' : ''}`);
  } catch {
    throw UNDECIDED;
  }
  // Go passes over an empty match that touches the one before it.
  const all = [...subject.matchAll(expression)];
  return all.filter(({ 0: found, index }, at) => {
    const before = all[at - 1];
    return found !== '' || !before || before.index + before[0].length < index;
  });
}

function captures(match: RegExpExecArray): Value {
  const [all, ...groups] = match as (string | undefined)[];
  if (match.groups)
    return new Map(
      Object.entries<string | undefined>(match.groups).map(([name, found]) => [
        name,
        found ?? null,
      ]),
    );
  return groups.length > 0 ? groups.map((group) => group ?? null) : (all ?? null);
}

function replace(subject: string, search: string, replacement: string): string {
  if (!/^\/.*\/$/s.test(search)) return subject.replaceAll(search, () => replacement);
  let result = '';
  let copied = 0;
  for (const match of matchesOf(search.slice(1, -1), subject)) {
    const filled = replacement.replace(
      /\$(?:(\$)|\{(\w+)\}|(\w+))/g,
      (_, ...names: (string | undefined)[]) => {
        const [dollar, braced, name = braced ?? ''] = names;
        return dollar ?? match[Number(name)] ?? match.groups?.[name] ?? '';
      },
    );
    result += subject.slice(copied, match.index) + filled;
    copied = match.index + match[0].length;
  }
  return result + subject.slice(copied);
}

/** A symbol within an ID is one segment of it, unless it is the start of that ID. */
function split(separator: string, value: Value | undefined): Value[] {
  if (!(value instanceof Unknown))
    return separator === '' ? characters(value) : text(value).split(separator);
  if (separator !== '/' || !value.spelling.startsWith('/') || !isSurelySet(value)) throw UNDECIDED;
  return value.spelling
    .split('/')
    .map((segment) => fromSpelling(segment, symbolsIn(segment).length > 0 ? value.inputs : []));
}

export const stringFunctions: Functions = {
  lower: onKnownText((piece) => piece.toLowerCase()),
  upper: onKnownText((piece) => piece.toUpperCase()),
  trimspace: ([value]) =>
    value instanceof Unknown
      ? fromSpelling(value.spelling.trim(), value.inputs)
      : text(value).trim(),
  title: ([value]) =>
    text(value).replace(/(?<![\p{L}\p{N}_])\p{L}/gu, (letter) => letter.toUpperCase()),
  chomp: ([value]) => text(value).replace(/(?<![\r\n])[\r\n]+$/, ''),
  indent: ([width, value]) =>
    text(value).replaceAll('\n', `\n${' '.repeat(Math.min(Math.max(whole(width), 0), 1000))}`),
  startswith: ([value, part]) => text(value).startsWith(text(part)),
  endswith: ([value, part]) => text(value).endsWith(text(part)),
  strcontains: ([value, part]) => text(value).includes(text(part)),
  strrev: ([value]) => characters(value).reverse().join(''),
  substr: ([value, offset, length]) =>
    characters(value)
      .slice(whole(offset))
      .slice(0, whole(length) < 0 ? undefined : whole(length))
      .join(''),
  trim: ([value, cut]) => {
    const all = Array.from(text(value));
    const isKept = (character: string) => !text(cut).includes(character);
    return all.slice(Math.max(all.findIndex(isKept), 0), all.findLastIndex(isKept) + 1).join('');
  },
  trimprefix: ([value, part]) =>
    text(value).slice(text(value).startsWith(text(part)) ? text(part).length : 0),
  trimsuffix: ([value, part]) =>
    text(value).slice(
      0,
      text(value).length - (text(value).endsWith(text(part)) ? text(part).length : 0),
    ),
  join: ([separator = null, ...lists]) =>
    concatenated(
      lists
        .flatMap((items) => list(items))
        .flatMap((item, at) => (at > 0 ? [separator, item] : [item])),
    ),
  split: ([separator, value]) => listOf(split(text(separator), value), 'string'),
  replace: ([value, search, replacement]) => {
    bounded({
      length:
        text(value).length * (1 + text(replacement).length / Math.max(text(search).length, 1)),
    });
    return replace(text(value), text(search), text(replacement));
  },
  regex: ([pattern, value]) => {
    const [match] = matchesOf(text(pattern), text(value));
    if (!match) throw INVALID;
    return captures(match);
  },
  regexall: ([pattern, value]) =>
    listOf(matchesOf(text(pattern), text(value)).map(captures), 'unknown'),
  basename: ([path]) => {
    const segments =
      path instanceof Unknown ? split('/', path) : [posix.basename(text(path)) || '.'];
    return segments.at(-1) ?? null;
  },
  dirname: ([path]) => posix.normalize(text(path).replace(/[^/]*$/, '')).replace(/(?<=.)\/$/, ''),
};
