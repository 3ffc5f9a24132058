// Rules on HCL source.
import { cpSync } from 'node:fs';
import { check, folder, safeOrder } from '../cli/harness';

export const report = (...blocks: string[]) => check(folder({ 'main.tf': blocks.join('\n') }));

export const resource = (address: string, ...lines: string[]) =>
  `resource "${address.replace('.', '" "')}" {\n${lines.join('\n')}\n}`;

export const inputs = (...names: string[]) =>
  names.map((name) => `variable "${name}" {}`).join('\n');

/** A copy of a folder, once `safe-order fix` has written to it. */
export function afterFix(path: string): string {
  const copy = folder();
  cpSync(path, copy, { recursive: true });
  safeOrder('fix', copy, '--write');
  return copy;
}
