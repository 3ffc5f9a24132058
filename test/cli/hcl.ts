import * as fs from 'node:fs';
import { join } from 'node:path';
import { ENDPOINT, folder, safeOrder } from './harness';

/** A Kusto endpoint in native syntax. `more` are lines of its body. */
export const endpointHcl = (name: string, cluster = '"telemetry"', ...more: string[]) =>
  `resource "${ENDPOINT}" "${name}" {
  name                = "${name}"
  cluster_name        = ${cluster}
  resource_group_name = "analytics"
${more.map((line) => `\n  ${line}\n`).join('')}}
`;

export const waitsFor = (name: string) => `depends_on = [${ENDPOINT}.${name}]`;

export const hcl = (...blocks: string[]) => blocks.join('\n');

/** The text of every file under a folder. */
export function contentsOf(path: string): Record<string, string> {
  const names = fs
    .readdirSync(path, { recursive: true, encoding: 'utf8' })
    .filter((name) => fs.statSync(join(path, name)).isFile());
  return Object.fromEntries(names.map((name) => [name, fs.readFileSync(join(path, name), 'utf8')]));
}

export const write = (path: string, ...options: string[]) =>
  safeOrder('fix', path, '--write', ...options);

/** Repairs a new folder, and makes sure that a second run changes nothing. */
export function repaired(files, ...options: string[]) {
  const path = folder(files);
  const result = write(path, ...options);
  const after = contentsOf(path);
  expect(write(path, ...options).code).toBe(result.code);
  expect(contentsOf(path)).toEqual(after);
  return { ...result, path, files: after };
}
