// Bundles the program that fallbacks run at apply time, where no node_modules can be counted on.
import { build } from 'esbuild';
import { readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';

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
      '// Part of cdktf-safe-order. Licences of bundled code: THIRD-PARTY-NOTICES.txt',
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

const bundledPackages = new Set(
  Object.values(metafile.outputs)
    .flatMap((output) => Object.keys(output.inputs))
    .flatMap((file) => /^.*node_modules\/(@[^/]+\/)?[^/]+/.exec(file)?.[0] ?? []),
);
const notices = [...bundledPackages].sort().map(noticeOf);
writeFileSync(join(outdir, 'THIRD-PARTY-NOTICES.txt'), notices.join(`\n${'-'.repeat(80)}\n\n`));

function noticeOf(folder) {
  const { name, version, license } = JSON.parse(readFileSync(join(folder, 'package.json'), 'utf8'));
  const files = readdirSync(folder).filter((file) => /^(licen[cs]e|notice)/i.test(file));
  if (files.length === 0) throw new Error(`${name} is bundled, but has no licence file.`);
  const texts = files.sort().map((file) => readFileSync(join(folder, file), 'utf8').trim());
  return `${name} ${version} (${license})\n\n${texts.join('\n\n')}\n`;
}
