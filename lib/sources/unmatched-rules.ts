// A typing error in a rule of the user's would turn it off in silence. But one settings file often
// serves many root modules, and most of its rules concern only a few of them.
import { dirname, join } from 'node:path';
import { hazardOf } from '../hazards/compile';
import type { Inventory } from '../hazards/inventory';
import type { Resource } from '../hazards/resource';
import type { Rule } from '../hazards/rule';
import { sortedUnique } from '../terraform/collections';
import { unlessRefused } from '../terraform/input-error';
import { blocksIn } from '../terraform/modules/module';
import type { Span } from '../terraform/syntax/tree';
import { foldersUnder } from './folders';
import { terraformFilesIn } from './module-reader';
import { languageOf, limitFor, parseFile } from './parse-file';
import { readFile } from './read-file';
import { didYouMean, isSlipFor } from './suggestions';

/** The settings may lie in a home folder. */
const MAX_FOLDERS = 10_000;

export interface Unmatched {
  readonly type: string;
  /** Absent where the type itself matches nothing. */
  readonly attribute?: string;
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
  return withoutThoseNearby(absentFrom(inventories, rules), settingsPath);
}

/** What to say of the typing errors among them. */
export function typingErrorsIn(
  rules: readonly Rule[],
  inventories: readonly Inventory[],
  settingsPath?: string,
): string[] {
  const suspects = absentFrom(inventories, rules).filter(({ meantFor }) => meantFor);
  return withoutThoseNearby(suspects, settingsPath).map(({ problem }) => problem);
}

function absentFrom(inventories: readonly Inventory[], rules: readonly Rule[]): Unmatched[] {
  if (rules.length === 0) return [];
  const blocks = inventories.flatMap(({ estate }) => [...estate.blocks.values()]);
  const declared = sortedUnique(
    blocks.flatMap(({ kind, type }) => (kind === 'resource' ? type : [])),
  );
  return rules.flatMap((rule) =>
    hazardOf(rule).selections.flatMap(({ types, pathsOf }) =>
      types.flatMap((type) => {
        if (type === '*') return [];
        const resources = inventories.flatMap((inventory) => inventory.resources(type));
        if (resources.length > 0) return absentAttributes(rule, type, pathsOf(type), resources);
        return declared.includes(type) ? [] : absentType(rule, type, declared);
      }),
    ),
  );
}

function absentType(rule: Rule, type: string, declared: readonly string[]): Unmatched {
  const others = declared.filter((other) => !hazardOf(rule).types.includes(other));
  const meantFor = others.find((other) => isSlipFor(type, other));
  const hint = meantFor ? ` Did you mean ${meantFor}?` : didYouMean(type, others);
  const problem = `The rule ${rule.id} names the type ${type}, which no resource here has.${hint}`;
  return { type, problem, meantFor };
}

function absentAttributes(
  rule: Rule,
  type: string,
  paths: readonly string[],
  resources: readonly Resource[],
): Unmatched[] {
  return paths
    .filter((path) => path !== 'id' && !resources.some((resource) => resource.has(path)))
    .map((attribute) => {
      const names = resources.flatMap(({ instance }) => [...instance.names()]);
      const others = sortedUnique(names).filter((name) => !paths.includes(name));
      const meant = others.find((name) => isMistakenFor(attribute, name));
      const hint = meant ? ` Did you mean ${meant}?` : didYouMean(attribute, others);
      const problem = `The rule ${rule.id} reads ${attribute}, which no ${type} here sets.${hint}`;
      return { type, attribute, problem, meantFor: meant && type };
    });
}

/** Attributes are also mixed up by their endings: `group` for `group_id`. */
function isMistakenFor(path: string, name: string): boolean {
  const stemOf = (text: string) => text.replace(/_(id|name|arn)s?$/, '');
  return isSlipFor(path, name) || stemOf(path) === stemOf(name);
}

/** Reads the source below the settings file, until each has been found or none is left to read. */
function withoutThoseNearby(all: Unmatched[], settingsPath: string | undefined): Unmatched[] {
  if (settingsPath === undefined) return all;
  let left = all;
  for (const folder of foldersUnder(dirname(settingsPath), MAX_FOLDERS)) {
    if (left.length === 0) break;
    for (const name of unlessRefused(() => terraformFilesIn(folder)) ?? [])
      left = unlessRefused(() => withoutThoseIn(join(folder, name), left)) ?? left;
  }
  return left;
}

function withoutThoseIn(path: string, all: Unmatched[]): Unmatched[] {
  const source = readFile(path, limitFor(languageOf(path)));
  if (!all.some(({ type }) => source.text.includes(type))) return all;
  const blocks = blocksIn(parseFile(source).body, 'resource');
  // Nested blocks, dynamic ones and JSON all write a name before one of these signs.
  const namesIn = ({ start, end }: Span) =>
    Array.from(source.text.slice(start, end).matchAll(/\b([\w-]+)"?\s*[=:{]/g), ([, name]) => name);
  return all.filter(
    ({ type, attribute }) =>
      !blocks.some(
        ({ labels, body }) =>
          labels[0] === type &&
          (attribute?.split('.') ?? []).every((name) => namesIn(body).includes(name)),
      ),
  );
}
