import { readFileSync } from 'node:fs';
import { NOTICES } from '../third-party-notices.mjs';

/** `safe-order`: the commands and the manual. The bundles hold all that they need. */
export function commandPackage({ manifest, files }) {
  const { version, license, keywords, type, bin, engines } = manifest;
  const isLibrary = (path) => /^dist\/(?!cli\/)/.test(path) && path !== `dist/${NOTICES}`;
  const kept = [...files].filter(([path]) => !isLibrary(path));
  const readme = readFileSync(new URL('command-readme.md', import.meta.url));
  return {
    manifest: {
      name: 'safe-order',
      version,
      description: 'Finds and cures ordering hazards in Terraform and OpenTofu.',
      license,
      keywords,
      type,
      bin,
      files: manifest.files,
      engines,
    },
    files: new Map([...kept, ['README.md', readme]]),
  };
}
