import { sortedUnique } from '../terraform/collections';
import { type Configuration, providerNameOf } from '../terraform/configuration';
import { listed } from '../planner/findings';
import { readTerraformJson } from '../terraform/terraform-json';
import type { Stack } from './input';
import { type TerraformFile, valuesAt } from './terraform-file';

/** The root module that these `.tf.json` files make up. */
export function jsonStack(name: string, files: readonly TerraformFile[]): Stack {
  const homes = homesOfBlocks(files);
  const documents = files.flatMap((file) => file.documents());
  const configuration = readTerraformJson(name, documents);
  return {
    configuration,
    dependencies: [],
    notes: [...noteOnModules(configuration), ...noteOnMissingBlocks(configuration)],
    placeOf(address) {
      const file = homes.get(address);
      const declaration = file?.declarations.get(address);
      if (!file || !declaration) return undefined;
      const path: unknown = valuesAt(declaration.body, '//', 'metadata', 'path')[0]?.value;
      const construct = typeof path === 'string' ? path : undefined;
      return { ...file.source.positionAt(declaration.offset), construct };
    },
  };
}

function homesOfBlocks(files: readonly TerraformFile[]): Map<string, TerraformFile> {
  const homes = new Map<string, TerraformFile>();
  for (const file of files) {
    for (const [address, { offset }] of file.declarations) {
      const other = homes.get(address)?.source.path;
      if (other) throw file.invalid(offset, `${address} is also declared in ${other}.`);
      homes.set(address, file);
    }
  }
  return homes;
}

function noteOnModules({ name, blocks }: Configuration): string[] {
  const modules = [...blocks.values()].filter(({ kind }) => kind === 'module');
  if (modules.length === 0) return [];
  const addresses = listed(modules.map(({ address }) => address));
  return [`${name}: The resources inside ${addresses} were not read. A plan shows them.`];
}

function noteOnMissingBlocks({ name, blocks }: Configuration): string[] {
  // Anything else with a dot in it may be the variable of a `for` expression.
  const providers = new Set(Array.from(blocks.values(), ({ type }) => providerNameOf(type)));
  const isBlock = (address: string) =>
    /^(local|module|data)\./.test(address) || providers.has(providerNameOf(address));
  const missing = [...blocks.values()].flatMap(({ dependencies }) =>
    dependencies.filter((address) => !blocks.has(address) && isBlock(address)),
  );
  if (missing.length === 0) return [];
  return [
    `${name}: Order through ${listed(sortedUnique(missing))} was not seen, because no file that ` +
      'was read has the declaration. Check the whole folder, or a plan.',
  ];
}
