import { statSync } from 'node:fs';
import { dirname } from 'node:path';
import { isObject } from '../terraform/json';
import { onFile } from './file-errors';
import { InputError } from '../terraform/input-error';
import { readPlan } from './plan/read-plan';
import { isManifest, readApp, readFolder } from './folders';
import type { Input } from './input';
import { jsonStack } from './json-stack';
import { explainDocument, isPlan } from './mistakes';
import { parseJson } from './parse-json';
import { readFile, STANDARD_STREAM } from './read-file';
import { TerraformFile } from './terraform-file';

/** Reads whatever a path holds. The content decides, not the name. */
export function readInput(path: string): Input {
  if (path !== STANDARD_STREAM && onFile('read', path, () => statSync(path)).isDirectory()) {
    return readFolder(path);
  }
  const source = readFile(path);
  const document = parseJson(source);
  const mistake = explainDocument(source.path, document);
  if (mistake) throw new InputError(mistake);

  if (isManifest(document)) return readApp(dirname(path), document);
  if (isObject(document) && isPlan(document)) {
    return { kind: 'plan', path: source.path, stacks: [readPlan(document)] };
  }
  return fileInput(new TerraformFile(source));
}

export function fileInput(file: TerraformFile): Input {
  const { path } = file.source;
  return { kind: 'file', path, file, stacks: [jsonStack(path, [file])] };
}
