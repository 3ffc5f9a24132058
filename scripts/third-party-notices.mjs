import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';

export const NOTICES = 'THIRD-PARTY-NOTICES.txt';

/** Writes the licences of the packages that went into a bundle, given the outputs in esbuild's metafile. */
export function writeNotices(folder, outputs) {
  const bundledPackages = new Set(
    Object.values(outputs)
      .flatMap((output) => Object.keys(output.inputs))
      .flatMap((file) => /^.*node_modules\/(@[^/]+\/)?[^/]+/.exec(file)?.[0] ?? []),
  );
  const notices = [...bundledPackages].sort().map(noticeOf);
  writeFileSync(join(folder, NOTICES), notices.join(`\n${'-'.repeat(80)}\n\n`));
}

function noticeOf(folder) {
  const read = (file) => readFileSync(join(folder, file), 'utf8').trim();
  const { name, version, license, author } = JSON.parse(read('package.json'));
  const files = readdirSync(folder).filter((file) => /^(licen[cs]e|notice)/i.test(file));
  const texts = files.sort().map(read);
  if (texts.length === 0) {
    const section = /^#+ *licen[cs]e\s([^]*)/im.exec(read('README.md'))?.[1].trim();
    if (!section) throw new Error(`${name} is bundled, but states no licence.`);
    texts.push(`By ${author}`, section);
  }
  return `${name} ${version} (${license})\n\n${texts.join('\n\n')}\n`;
}
