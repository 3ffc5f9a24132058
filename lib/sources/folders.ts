import { existsSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { listed } from '../planner/findings';
import { isList, isObject, type Json } from '../terraform/json';
import { onFile } from './file-errors';
import { InputError } from '../terraform/input-error';
import type { Input, Stack } from './input';
import { jsonStack } from './json-stack';
import { MAKE_A_PLAN, WHAT_TO_PASS } from './mistakes';
import { parseJson } from './parse-json';
import { readFile } from './read-file';
import { TerraformFile } from './terraform-file';

const MANIFEST = 'manifest.json';
const JSON_FILE = /\.(tf|tofu)\.json$/;
const HCL_FILE = /\.(tf|tofu)$/;
const OVERRIDE_FILE = /(^|_)override\./;

/** Reads a root module's folder, `cdktf.out`, or the project that holds `cdktf.out`. */
export function readFolder(path: string): Input {
  if (terraformFilesIn(path).length > 0) {
    return { kind: 'folder', path, stacks: [readModule(path, path)] };
  }
  for (const folder of [path, join(path, 'cdktf.out')]) {
    const file = join(folder, MANIFEST);
    const manifest = existsSync(file) ? parseJson(readFile(file)) : null;
    if (isManifest(manifest)) return readApp(folder, manifest);
  }
  throw new InputError(
    `${path} holds no .tf.json file and no ${MANIFEST} from \`cdktf synth\`. ${WHAT_TO_PASS}`,
  );
}

export function isManifest(document: Json): document is { stacks: Record<string, Json> } {
  return isObject(document) && isObject(document.stacks);
}

/** Reads the stacks that the manifest lists: `cdktf.out` can also hold those of earlier runs. */
export function readApp(folder: string, manifest: { stacks: Record<string, Json> }): Input {
  const stacks = Object.entries(manifest.stacks).map(([id, entry]): Stack => {
    const { constructPath, workingDirectory, dependencies = [] } = isObject(entry) ? entry : {};
    if (typeof workingDirectory !== 'string' || !isList(dependencies)) {
      throw new InputError(
        `${join(folder, MANIFEST)} does not describe the stack ${id}. Run \`cdktf synth\` again.`,
      );
    }
    const name = typeof constructPath === 'string' ? constructPath : id;
    // The app may have been synthesized on Windows.
    const stack = readModule(name, join(folder, ...workingDirectory.split(/[\\/]/)));
    return { ...stack, dependencies: dependencies.filter((other) => typeof other === 'string') };
  });
  if (stacks.length === 0) {
    throw new InputError(`${join(folder, MANIFEST)} lists no stack. Run \`cdktf synth\` again.`);
  }
  return { kind: 'app', path: folder, stacks };
}

/** The names of the files that Terraform would load from a folder. */
export function terraformFilesIn(folder: string): string[] {
  return onFile('read', folder, () => readdirSync(folder))
    .filter((name) => !name.startsWith('.') && (JSON_FILE.test(name) || HCL_FILE.test(name)))
    .sort();
}

function readModule(name: string, folder: string): Stack {
  const all = terraformFilesIn(folder);
  const readable = all.filter((file) => JSON_FILE.test(file) && !OVERRIDE_FILE.test(file));
  if (readable.length === 0) {
    throw new InputError(
      all.length > 0
        ? `${folder} holds HCL source, which is checked through its plan. ${MAKE_A_PLAN}`
        : `${folder} holds no .tf.json file. Run \`cdktf synth\` again.`,
    );
  }
  const files = readable.map((file) => {
    const source = readFile(join(folder, file));
    parseJson(source);
    return new TerraformFile(source);
  });
  const stack = jsonStack(name, files);
  const skipped = all.filter((file) => !readable.includes(file));
  if (skipped.length === 0) return stack;
  const note = `${name}: HCL and override files were not read: ${listed(skipped)}. A plan covers them.`;
  return { ...stack, notes: [note, ...stack.notes] };
}
