// Bundles each command into one file, which starts fast and needs no node_modules.
import { build } from 'esbuild';
import { chmodSync, readFileSync } from 'node:fs';
import { NOTICES, writeNotices } from './third-party-notices.mjs';

const commands = Object.values(JSON.parse(readFileSync('package.json', 'utf8')).bin);

const { metafile } = await build({
  entryPoints: commands.map((file) => file.replace(/^dist\/(.*)\.js$/, 'lib/$1.ts')),
  outbase: 'lib',
  outdir: 'dist',
  bundle: true,
  platform: 'node',
  target: 'node20',
  // A bundler cannot follow the `require` calls of a UMD build, which is jsonc-parser's `main`.
  mainFields: ['module', 'main'],
  legalComments: 'none',
  banner: { js: `// Licences of bundled code: dist/${NOTICES}` },
  metafile: true,
});

for (const file of commands) chmodSync(file, 0o755);
writeNotices('dist', metafile);
