// Writes the three tarballs from the current build, into the folder that the argument names.
import { mkdirSync } from 'node:fs';
import { resolve } from 'node:path';
import { commandPackage } from './command.mjs';
import { cdktnPackage } from './cdktn.mjs';
import { libraryPackage, writeTarball } from './contents.mjs';

const [folder, surplus] = process.argv.slice(2);
if (!folder || folder.startsWith('-') || surplus !== undefined) {
  console.error('Usage: npm run packages -- DIR');
  process.exit(2);
}

// npm runs scripts in the project's root, wherever they were typed.
const destination = resolve(process.env.INIT_CWD ?? '', folder);
mkdirSync(destination, { recursive: true });

const library = libraryPackage();
for (const contents of [library, cdktnPackage(library), commandPackage(library)]) {
  console.log(writeTarball(contents, destination));
}
