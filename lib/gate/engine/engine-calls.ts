// A provisioner inherits the variable that leads to the gate, and only an engine that it looks up on
// PATH meets the stand-in that drops it. Any other would fail, so such an apply must run without us.
import { existsSync, readFileSync, statSync } from 'node:fs';
import { dirname, resolve } from 'node:path';
import { unique } from '../../terraform/collections';
import { memoized } from '../../terraform/memoized';
import { blocksIn, type Module } from '../../terraform/modules/module';
import type { BlockSyntax, FileSyntax, Span } from '../../terraform/syntax/tree';
import { REATTACH } from './reattach';

/** Between the words of one command, in a shell or in a list. */
const GAP = String.raw`(?:[ \t"',\\]|(?<=[,\\])\n)+`;
const OPTION = String.raw`-[\w-]+(?:=[\\"']*[^\s"',\\]+)?`;
/** A program, and a command of the engine that needs providers. */
const CALL = new RegExp(
  String.raw`(?<![\w./{}$-])([\w./{}$-]+)\)?${GAP}(?:(?:${OPTION}|run|run-all)${GAP})*` +
    String.raw`(?:init|apply|destroy|deploy|plan|import|refresh|validate|show|state|test)\b`,
  'g',
);
const BY_NAME = /^(terraform|tofu|terragrunt|cdkt[fn])$/;
const BY_PATH = /(?<!safe)[/-](terraform|tofu)[\d._-]*$|^(terraform|tofu)[\d._-]+$/;
const BY_VARIABLE = /\$[^/]*(terraform|tofu|(?<![a-z])tf(?![a-z]))[^/]*$/i;
const CHANGES_PATH = /\bPATH"?\s*[=:]|\b(asdf|mise) (exec|x)\b/;
/** Anything larger is a program or data. */
const SCRIPT_BYTES = 2 ** 17;

export interface Surroundings {
  /** The root module, in which commands start. */
  readonly folder: string;
  /** Whether a wrapper puts an engine on PATH ahead of the stand-ins. */
  readonly isShadowed: boolean;
}

/** Where the first `local-exec` stands that shows such a call, itself or in a script that it names. */
export function unguardedEngineCall(
  modules: readonly Module[],
  { folder, isShadowed }: Surroundings,
): string | undefined {
  const scriptAt = memoized(readScript);
  for (const module of modules) {
    for (const file of module.files) {
      const block = file.body.blocks.filter(runsLocally).find((each) => {
        const code = withDefinitions(textOf(file, each), module);
        const paths = pathsIn(code, [folder, dirname(file.source.path)]);
        const text = [code, ...paths.map(scriptAt)].join('\n').replace(/^[ \t]*#.*/gm, '');
        return !text.includes(REATTACH) && callsEngine(text, isShadowed);
      });
      if (block) return file.source.at(block.start);
    }
  }
  return undefined;
}

function runsLocally({ body }: BlockSyntax): boolean {
  return blocksIn(body, 'provisioner').some(({ labels }) => labels[0] === 'local-exec');
}

function callsEngine(text: string, isShadowed: boolean): boolean {
  return Array.from(text.matchAll(CALL), ([, program = '']) => program).some((program) =>
    BY_NAME.test(program)
      ? isShadowed || CHANGES_PATH.test(text)
      : BY_PATH.test(program) || BY_VARIABLE.test(program),
  );
}

/** In JSON and in quotes, a line break is spelled out. */
function textOf({ source }: FileSyntax, { start, end }: Span): string {
  return source.text.slice(start, end).replaceAll('\\n', '\n');
}

/** Adds the locals and variables that some code reads. */
function withDefinitions(code: string, { declarations }: Module): string {
  const texts = new Set([code]);
  for (const text of texts) {
    for (const [address] of text.matchAll(/\b(?:local|var)\.[\w-]+/g)) {
      const declared = declarations.get(address);
      if (declared) texts.add(textOf(declared.file, declared.body));
    }
  }
  return [...texts].join('\n');
}

/** Every file that a word of the code may name. A slash at its start may follow `${path.module}`. */
function pathsIn(code: string, homes: readonly string[]): string[] {
  const from = (folders: readonly string[], pattern: RegExp) =>
    Array.from(code.matchAll(pattern), ([, path = '']) =>
      folders.flatMap((home) => [resolve(home, path), resolve(home, `./${path}`)]),
    ).flat();
  const entered = from(homes, /\b(?:cd |working_dir)[\s"':=\\]*(?:\$\{path\.\w+\})?([\w./-]+)/g);
  const folders = unique([...homes, ...entered.filter(existsSync)]);
  return unique(from(folders, /(?<![\w./-])([\w-]*[./][\w./-]+)/g));
}

function readScript(path: string): string {
  try {
    // A device or a pipe has no size, and reading one could take its content from the command.
    const { size } = statSync(path);
    return size > 0 && size < SCRIPT_BYTES ? readFileSync(path, 'utf8') : '';
  } catch {
    return '';
  }
}
