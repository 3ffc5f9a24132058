// A typing error in a rule of the user's would turn it off in silence. But one settings file often
// serves many root modules, and most of its rules concern only a few of them.
import { dirname, join } from 'node:path';
import { hazardOf } from '../hazards/compile';
import type { Inventory } from '../hazards/inventory';
import type { Rule } from '../hazards/rule';
import { sortedUnique } from '../terraform/collections';
import { unlessRefused } from '../terraform/input-error';
import { blocksIn } from '../terraform/modules/module';
import { foldersUnder } from './folders';
import { terraformFilesIn } from './module-reader';
import { languageOf, limitFor, parseFile } from './parse-file';
import { readFile } from './read-file';
import { didYouMean, isSlipFor } from './suggestions';

/** The settings may lie in a home folder. */
const MAX_FOLDERS = 10_000;

export interface Unmatched {
  readonly problem: string;
  /** Set for a typing error: the type of the resources that the rule was meant for. */
  readonly meantFor?: string;
}

/**
 * The types and attributes in these rules that no resource has, neither in the inventories nor
 * anywhere else below the settings file.
 */
export function unmatchedIn(
  rules: readonly Rule[],
  inventories: readonly Inventory[],
  settingsPath?: string,
): Unmatched[] {
  if (rules.length === 0) return [];
  const blocks = inventories.flatMap(({ estate }) => [...estate.blocks.values()]);
  const declared = sortedUnique(
    blocks.flatMap(({ kind, type }) => (kind === 'resource' ? type : [])),
  );
  const isNearby = (type: string, path?: string) =>
    settingsPath !== undefined && isDeclaredUnder(dirname(settingsPath), type, path);

  const ofType = (rule: Rule, type: string): Unmatched[] => {
    if (declared.includes(type) || isNearby(type)) return [];
    const others = declared.filter((other) => !hazardOf(rule).types.includes(other));
    const meantFor = others.find((other) => isSlipFor(type, other));
    const hint = meantFor ? ` Did you mean ${meantFor}?` : didYouMean(type, others);
    const problem = `The rule ${rule.id} names the type ${type}, which no resource here has.`;
    return [{ problem: problem + hint, meantFor }];
  };

  return rules.flatMap((rule) =>
    hazardOf(rule).selections.flatMap(({ types, pathsOf }) =>
      types.flatMap((type): Unmatched[] => {
        if (type === '*') return [];
        const resources = inventories.flatMap((inventory) => inventory.resources(type));
        if (resources.length === 0) return ofType(rule, type);
        const paths = pathsOf(type);
        return paths
          .filter((path) => path !== 'id' && !resources.some((resource) => resource.has(path)))
          .filter((path) => !isNearby(type, path))
          .map((path) => {
            const names = resources.flatMap(({ instance }) => [...instance.names()]);
            const others = sortedUnique(names).filter((name) => !paths.includes(name));
            const meant = others.find((name) => isMistakenFor(path, name));
            const problem = `The rule ${rule.id} reads ${path}, which no ${type} here sets.`;
            const hint = meant ? ` Did you mean ${meant}?` : didYouMean(path, others);
            return { problem: problem + hint, meantFor: meant && type };
          });
      }),
    ),
  );
}

/** What to say of the typing errors among them. */
export function typingErrorsIn(...given: Parameters<typeof unmatchedIn>): string[] {
  return unmatchedIn(...given).flatMap(({ problem, meantFor }) => (meantFor ? problem : []));
}

/** Attributes are also mixed up by their endings: `group` for `group_id`. */
function isMistakenFor(path: string, name: string): boolean {
  const stemOf = (text: string) => text.replace(/_(id|name|arn)s?$/, '');
  return isSlipFor(path, name) || stemOf(path) === stemOf(name);
}

/** Whether a folder at any depth has a resource block of this type, with this attribute if one is given. */
function isDeclaredUnder(top: string, type: string, path?: string): boolean {
  const words = path?.split('.') ?? [];
  for (const folder of foldersUnder(top, MAX_FOLDERS))
    for (const name of unlessRefused(() => terraformFilesIn(folder)) ?? []) {
      const blocks = unlessRefused(() => namesInBlocksOf(type, join(folder, name))) ?? [];
      if (blocks.some((names) => words.every((word) => names.has(word)))) return true;
    }
  return false;
}

/** For each resource block of a type in a file, the names of its attributes and blocks at any depth. */
function namesInBlocksOf(type: string, path: string): Set<string | undefined>[] {
  const source = readFile(path, limitFor(languageOf(path)));
  if (!source.text.includes(type)) return [];
  return blocksIn(parseFile(source).body, 'resource')
    .filter(({ labels }) => labels[0] === type)
    .map(({ body }) => source.text.slice(body.start, body.end).matchAll(/\b([\w-]+)"?\s*[=:{]/g))
    .map((matches) => new Set(Array.from(matches, ([, name]) => name)));
}
