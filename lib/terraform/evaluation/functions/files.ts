import { posix } from 'node:path';
import { setOf } from '../convert';
import { text } from '../operands';
import type { Functions } from '../scope';
import { UNDECIDED } from '../unknowns';

const GLOB_PARTS = /\*\*\/|\*\*|\[[^\]]*\]|\{[^{}*?]*\}|\W/g;
const WILDCARDS = new Map(
  Object.entries({ '**/': '(?:.*/)?', '**': '.*', '*': '[^/]*', '?': '[^/]' }),
);
const MAX_WILDCARDS = 6;

function there<T>(content: T | undefined): T {
  if (content === undefined) throw UNDECIDED;
  return content;
}

function matcherFor(glob: string): RegExp {
  if (/\\|\.\.|\{[^}]*[{*?]|\[\]/.test(glob) || glob.split('*').length > MAX_WILDCARDS)
    throw UNDECIDED;
  const escaped = (part: string) => part.replace(/\W/g, '\\$&');
  const source = glob.replace(GLOB_PARTS, (part) => {
    if (part.length > 1 && part.startsWith('[')) return part;
    if (part.length > 1 && part.startsWith('{'))
      return `(?:${part.slice(1, -1).split(',').map(escaped).join('|')})`;
    return WILDCARDS.get(part) ?? escaped(part);
  });
  try {
    return new RegExp(`^${source}$`);
  } catch {
    throw UNDECIDED;
  }
}

/** A file that is missing here may be there for the apply, so none of these says no. */
export const fileFunctions: Functions = {
  file: ([path], { files }) => there(files?.read(text(path))),
  fileexists: ([path], { files }) => typeof there(files?.read(text(path))) === 'string',
  fileset: ([folder, pattern], { files }) => {
    const glob = posix.normalize(text(pattern));
    const matcher = matcherFor(glob);
    const depth = glob.includes('**') ? Infinity : glob.split('/').length;
    return setOf(
      there(files?.list(text(folder), depth)).filter((path) => matcher.test(path)),
      'string',
    );
  },
};
