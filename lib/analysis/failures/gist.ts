import { signIn } from './symptoms';

const HEAD = 70;
const BEFORE_SIGN = 90;
const LENGTH = 300;
/** An error's cause comes early, and some go on to dump a whole response. */
const MAX_READ = 8000;

/** What differs from run to run or repeats the address, and a URL's query, which may hold a token. */
const NOISE: readonly (readonly [RegExp, string])[] = [
  [/^Error: | --- API Response:.*/g, ''],
  [/ (This is a bug in the provider|Terraform does not automatically rollback).*/, ''],
  [/, provider "[^ ]*" (?=produced)/, ', it '],
  [/Error running command '.*': (?=exit status)/, ''],
  [/ ?\((Subscription|Scope|ResourceId):? "[^()]*\)/g, ''],
  [/,? ?\b(request|activity|correlation|trace)[ _-]?id[:=] ?"?[\w-]*"?/gi, ''],
  [/(https?:\/\/)(?:[^\s/@]*@)?([^\s?"]*)(?:\?[^\s"]*)?/g, '$1$2'],
  [/\/subscriptions\/[^\s"']*\/([^\s"'/]+\/[^\s"'/]+)/gi, '…/$1'],
];

/** A status says less than the words that follow it. */
const STATUS = /\b[45]\d\d\b( \(\d+ [a-z ]+\)| (Not Found|Forbidden|Conflict))?/gi;

/** An error on one line, without its noise. */
export function tidied(message: string): string {
  const line = message.slice(0, MAX_READ).replace(/\s+/g, ' ').trim();
  return NOISE.reduce((text, [noise, rest]) => text.replace(noise, rest), line);
}

/** How an error starts, and the part that tells its cause. Providers wrap errors, so that is last. */
export function gistOf(message: string): string {
  const text = tidied(message);
  if (text.length <= LENGTH) return text;
  const rest = LENGTH - HEAD;
  const sign = signIn(text.replace(STATUS, (status) => ' '.repeat(status.length))) ?? signIn(text);
  const wanted = (sign?.at ?? text.length) - BEFORE_SIGN;
  const from = Math.min(wanted, text.length - rest);
  if (from <= HEAD) return `${wholeWords(text, 0, LENGTH)} …`;
  const more = from + rest < text.length ? ' …' : '';
  return `${wholeWords(text, 0, HEAD)} … ${wholeWords(text, from, from + rest)}${more}`;
}

function wholeWords(text: string, from: number, to: number): string {
  const part = text.slice(from, to);
  const start = from > 0 ? part.replace(/^\S{0,30} /, '') : part;
  return to < text.length ? start.replace(/ \S{0,30}$/, '') : start;
}
