// Bundles the clients of the shared lock stores, which the commands load only when one is used.
import { build } from 'esbuild';
import { NOTICES, writeNotices } from './third-party-notices.mjs';

const outdir = 'dist/cli/stores';

const { metafile } = await build({
  entryPoints: ['lib/gate/locks/stores/azure-blob.ts', 'lib/gate/locks/stores/postgres.ts'],
  outdir,
  bundle: true,
  platform: 'node',
  target: 'node20',
  mainFields: ['module', 'main'],
  external: ['pg-native'],
  // The storage client reads this, which CommonJS lacks.
  define: { 'import.meta.url': 'bundleUrl' },
  minify: true,
  // The Azure libraries tell their errors apart by name.
  keepNames: true,
  legalComments: 'none',
  banner: {
    js: [
      `'use strict'; // Licences of bundled code: ${NOTICES}`,
      "const bundleUrl = require('node:url').pathToFileURL(__filename).href;",
    ].join('\n'),
  },
  metafile: true,
});

writeNotices(outdir, metafile.outputs);
