import { readdirSync } from 'node:fs';
import { basename, join } from 'node:path';
import type { App } from 'cdktf';

const FOLDER = join(__dirname, '..', 'examples');

export const exampleNames = readdirSync(FOLDER)
  .filter((file) => file.endsWith('.ts'))
  .map((file) => basename(file, '.ts'))
  .sort();

export function buildExample(name: string, app: App): void {
  // eslint-disable-next-line @typescript-eslint/no-require-imports -- import() would bypass ts-node
  require(join(FOLDER, name)).build(app);
}
