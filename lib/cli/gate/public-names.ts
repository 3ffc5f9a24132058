// A request does not say which of its values are sensitive, so a name is shown only if it cannot be.
import { readdirSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { HCL_LIMIT } from '../../sources/limits';
import { downloadedFor } from '../../sources/module-calls';
import { readFile } from '../../sources/read-file';

const SOURCE = /\.(tf|tofu|tfvars)(\.json)?$/;
const MARKS_VALUES = /sensitive|ephemeral|terraform_remote_state|tfe_outputs/;
const WORD = /[\w-]+/g;

/**
 * A name may be shown if the configuration spells it out, and marks nothing as sensitive. What a
 * provider marks, such as a generated password, is not spelled out there.
 */
export function publicNames(root: string): (name: string) => boolean {
  let words: ReadonlySet<string> | undefined;
  return (name) => {
    const known = (words ??= publicWords(root));
    const parts = name.toLowerCase().match(WORD);
    return parts?.every((part) => known.has(part)) ?? false;
  };
}

function publicWords(root: string): Set<string> {
  try {
    const text = [...new Set([root, ...downloadedFor(root).values()])]
      .flatMap((module) => readdirSync(module).map((name) => join(module, name)))
      .filter((path) => SOURCE.test(path) && statSync(path).isFile())
      .map((path) => readFile(path, HCL_LIMIT).text)
      .join('\n');
    return new Set(MARKS_VALUES.test(text) ? [] : text.toLowerCase().match(WORD));
  } catch {
    // What cannot be read may mark anything.
    return new Set();
  }
}
