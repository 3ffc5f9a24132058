import { existsSync, readFileSync, writeFileSync } from 'node:fs';

/** Writes the files or, under `--check`, fails for each that differs and says what to do. */
export function publish(files: Record<string, string>, remedy: string): void {
  for (const [path, text] of Object.entries(files)) {
    if (!process.argv.includes('--check')) {
      writeFileSync(path, text);
    } else if (!existsSync(path) || readFileSync(path, 'utf8') !== text) {
      console.error(`${path} is stale. ${remedy}`);
      process.exitCode = 1;
    }
  }
}
