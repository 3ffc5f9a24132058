import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { REPOSITORY } from '../terraform/toolchain';
import type { Engine, EngineName } from '../terraform/toolchain';

/** The built `safe-terraform` or `safe-tofu`. */
export const gateProgram = (engine: EngineName) => join(REPOSITORY, `dist/cli/safe-${engine}.js`);

/** With a folder of its own, a test shares no queue with the tests beside it. */
export function gateEnvironment({ name, executable }: Engine, runFolder: string) {
  return { [`SAFE_ORDER_${name.toUpperCase()}`]: executable, SAFE_ORDER_RUN_DIR: runFolder };
}

/** Makes a folder for PATH that holds the gate under its own name, and returns it. */
export function installGate(engine: EngineName, parent: string): string {
  const bin = join(parent, 'bin');
  const script = `#!${process.execPath}\nrequire(${JSON.stringify(gateProgram(engine))});\n`;
  mkdirSync(bin, { recursive: true });
  writeFileSync(join(bin, `safe-${engine}`), script, { mode: 0o755 });
  return bin;
}
