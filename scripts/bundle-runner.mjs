// Bundles the program that fallbacks run at apply time, where no node_modules can be counted on.
import { build } from 'esbuild';
import { readdirSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { NOTICES, writeNotices } from './third-party-notices.mjs';

const outdir = 'dist/runner';

const { metafile } = await build({
  entryPoints: ['lib/fallback/runner/main.ts'],
  outdir,
  bundle: true,
  platform: 'node',
  target: 'node20',
  // Splitting keeps each task's libraries out of the others' start-up. The extension keeps the
  // files modules, whatever package.json lies above the user's output folder.
  format: 'esm',
  splitting: true,
  outExtension: { '.js': '.mjs' },
  minify: true,
  // The sign-in library tells its errors apart by name.
  keepNames: true,
  legalComments: 'none',
  banner: {
    js: [
      `// Part of cdktf-safe-order. Licences of bundled code: ${NOTICES}`,
      "import { createRequire as requireFrom } from 'node:module';",
      'const require = requireFrom(import.meta.url);',
    ].join('\n'),
  },
  metafile: true,
});

// Chunks are named after their contents, so an earlier build leaves some behind.
for (const file of readdirSync(outdir).filter((name) => name.endsWith('.mjs'))) {
  if (!(`${outdir}/${file}` in metafile.outputs)) rmSync(join(outdir, file));
}

writeNotices(outdir, metafile.outputs);
