// A request does not say which of its values are sensitive, so a name is shown only if it cannot be.
import { existsSync, readdirSync, readFileSync, statSync } from 'node:fs';
import { join, resolve } from 'node:path';
import type { Invocation } from './engine/invocation';

const SOURCE = /\.(tf|tofu|tfvars)(\.json)?$/;
const MARKS_VALUES = /sensitive|ephemeral|terraform_remote_state|tfe_outputs/;
const WORD = /[\w-]+/g;

/**
 * A name may be shown if the configuration spells it out, and marks nothing as sensitive. What a
 * provider marks, such as a generated password, is not spelled out there.
 */
export function publicNames(invocation: Invocation): (name: string) => boolean {
  let words: ReadonlySet<string> | undefined;
  return (name) => {
    const known = (words ??= publicWords(invocation));
    const parts = name.toLowerCase().match(WORD);
    return parts?.every((part) => known.has(part)) ?? false;
  };
}

function publicWords({ folder, dataFolder }: Invocation): Set<string> {
  try {
    const manifest = join(dataFolder, 'modules', 'modules.json');
    const { Modules = [] } = (
      existsSync(manifest) ? JSON.parse(readFileSync(manifest, 'utf8')) : {}
    ) as { Modules?: { Dir: string }[] };
    const text = [...new Set([folder, ...Modules.map(({ Dir }) => resolve(folder, Dir))])]
      .flatMap((module) => readdirSync(module).map((name) => join(module, name)))
      .filter((path) => SOURCE.test(path) && statSync(path).isFile())
      .map((path) => readFileSync(path, 'utf8'))
      .join('\n');
    return new Set(MARKS_VALUES.test(text) ? [] : text.toLowerCase().match(WORD));
  } catch {
    // What cannot be read may mark anything.
    return new Set();
  }
}
