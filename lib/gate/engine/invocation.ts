// What a command line asks of the engine, read as the engine reads it.
import { resolve } from 'node:path';

export type EngineName = 'terraform' | 'tofu';
export type Environment = Readonly<Record<string, string | undefined>>;

/** An `apply` or a `destroy`. */
export interface Invocation {
  readonly args: readonly string[];
  /** The root module, after `-chdir`. */
  readonly folder: string;
  /** Where `init` has put the providers: `.terraform`, or `TF_DATA_DIR`. */
  readonly dataFolder: string;
  /** How many calls the user allows at once. */
  readonly parallelism: number;
  /** The arguments with another `-parallelism`; nothing if the engine would not take them alike. */
  withParallelism(count: number): string[] | undefined;
}

const DEFAULT_PARALLELISM = 10;
const CHDIR = '-chdir=';
const ASKS_FOR_TEXT = /^--?(h|help|v|version)$/;
const OPTION = /^--?([^=]+)(?:=(.*))?$/s;
/** The options whose value may be the next word. */
const TAKES_VALUE =
  /^(var|(var|target|exclude)-file|target|exclude|replace|invoke|state|state-out|backup|lock-timeout|parallelism|deprecation|json-into)$/;

/** Returns nothing for a command that is not gated. */
export function parseInvocation(args: readonly string[], env: Environment): Invocation | undefined {
  const general = wordsOf(env.TF_CLI_ARGS);
  const isCommand = (word: string) => word !== '' && !word.startsWith('-');
  const commandAt = args.findIndex(isCommand);
  const command = args[commandAt] ?? general.find(isCommand);
  if (command !== 'apply' && command !== 'destroy') return undefined;

  // The engine puts the words from the environment between the command and the rest.
  const inherited = [...wordsOf(env[`TF_CLI_ARGS_${command}`]), ...general];
  const own = args.slice(commandAt + 1);
  if ([...inherited, ...args].some((word) => ASKS_FOR_TEXT.test(word))) return undefined;

  const globals = commandAt < 0 ? args : args.slice(0, commandAt);
  const folder = resolve(globals.find((word) => word.startsWith(CHDIR))?.slice(CHDIR.length) ?? '');
  const words = [...inherited.filter((word) => word !== command), ...own];
  const { parallelism = String(DEFAULT_PARALLELISM), end } = readOptions(words);
  const isCount = /^\+?[1-9]\d*$/.test(parallelism);
  const endAt = args.length - (words.length - end);
  return {
    args,
    folder,
    dataFolder: resolve(folder, env.TF_DATA_DIR || '.terraform'),
    parallelism: isCount ? Number(parallelism) : DEFAULT_PARALLELISM,
    // The last one counts, and no option may follow the name of a saved plan.
    withParallelism: (count) =>
      isCount && commandAt >= 0 && endAt > commandAt
        ? args.toSpliced(endAt, 0, `-parallelism=${count}`)
        : undefined,
  };
}

/** The last `-parallelism`, and the position at which the options end. */
function readOptions(words: readonly string[]): { parallelism?: string; end: number } {
  let parallelism: string | undefined;
  for (let at = 0; at < words.length; at++) {
    const [, name, attached] = OPTION.exec(words[at] ?? '') ?? [];
    if (name === undefined || name === '-') return { parallelism, end: at };
    const value = attached ?? (TAKES_VALUE.test(name) ? words[++at] : '');
    // An option that lacks its value must not take ours.
    if (value === undefined) return { parallelism: '', end: words.length };
    if (name === 'parallelism') parallelism = value;
  }
  return { parallelism, end: words.length };
}

/** Splits at white space outside quotes, as a shell does. */
function wordsOf(text = ''): string[] {
  const quoted = /"((?:\\.|[^"\\])*)"|'([^']*)'|\\(.)/gs;
  const words = text.match(new RegExp(`(?:${quoted.source}|\\S)+`, 'gs')) ?? [];
  return words.map((word) => word.replace(quoted, '$1$2$3'));
}
