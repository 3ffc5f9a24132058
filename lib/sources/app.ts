import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { remoteStateName } from '../hazards/inventory';
import type { Estate } from '../terraform/estate';
import { InputError } from '../terraform/input-error';
import { isList, isObject, type Json } from '../terraform/json';
import type { Input, Stack } from './input';
import { terraformFilesIn } from './module-reader';
import { parseJson } from './parse-json';
import { readFile } from './read-file';
import { type Reading, sourceStack } from './source-stack';

export const MANIFEST = 'manifest.json';

interface Manifest {
  readonly stacks: Readonly<Record<string, Json>>;
}

export function isManifest(document: Json): document is Json & Manifest {
  return isObject(document) && isObject(document.stacks);
}

/** Reads `cdktf.out`, or the one in a project's folder. */
export function findApp(path: string, reading: Reading): Input | undefined {
  for (const folder of [path, join(path, 'cdktf.out')]) {
    const file = join(folder, MANIFEST);
    const manifest = existsSync(file) ? parseJson(readFile(file)) : null;
    if (isManifest(manifest)) return readApp(folder, manifest, reading);
  }
  return undefined;
}

/** Reads the stacks that the manifest lists: `cdktf.out` can also hold those of earlier runs. */
export function readApp(path: string, manifest: Manifest, reading: Reading): Input {
  const refuse = (problem: string) => new InputError(`${problem} Run \`cdktf synth\` again.`);
  const estates = new Map<string, Estate>();
  const stacks = Object.entries(manifest.stacks).map(([id, entry]): Stack => {
    const { constructPath, workingDirectory, dependencies = [] } = isObject(entry) ? entry : {};
    if (typeof workingDirectory !== 'string' || !isList(dependencies))
      throw refuse(`${join(path, MANIFEST)} does not describe the stack ${id}.`);
    const name = typeof constructPath === 'string' ? constructPath : id;
    // The app may have been synthesized on Windows.
    const folder = join(path, ...workingDirectory.split(/[\\/]/));
    if (terraformFilesIn(folder).length === 0) throw refuse(`${folder} holds no .tf.json file.`);

    const stackNamed = (other: string) => estates.get(other);
    const stack = sourceStack({ name, folder, stackNamed, isGenerated: true }, reading);
    estates.set(remoteStateName(name), stack.estate);
    return { ...stack, dependencies: dependencies.filter((other) => typeof other === 'string') };
  });
  if (stacks.length === 0) throw refuse(`${join(path, MANIFEST)} lists no stack.`);
  return { kind: 'app', path, stacks };
}
