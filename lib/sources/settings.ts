// Finds and reads safe-order.json, which serves the command and the gate.
import { lstatSync } from 'node:fs';
import { dirname, join, relative, resolve } from 'node:path';
import { findNodeAtLocation, type JSONPath, type Node, parseTree } from 'jsonc-parser';
import { safeParse } from 'valibot';
import { mustFollow, type ParentSources, type Rule, takesTurns } from '../hazards/rule';
import type { Ignore } from '../hazards/suppressions';
import { InputError } from '../terraform/input-error';
import { memoized } from '../terraform/memoized';
import type { SourceFile } from '../terraform/syntax/source-file';
import { onFile } from './file-errors';
import { JSON_LIMIT } from './limits';
import { parseJson } from './parse-json';
import { readFile } from './read-file';
import { type RuleEntry, type SettingsFile, settingsSchema } from './settings-schema';

export const SETTINGS_FILE = 'safe-order.json';

export interface Settings extends Readonly<
  Omit<SettingsFile, '$schema' | 'retryFor' | 'lockTimeout' | 'ignore' | 'rules'>
> {
  /** Absent when there is no file. */
  readonly path?: string;
  readonly retryForMs?: number;
  readonly lockTimeoutMs?: number;
  readonly ignore: readonly Ignore[];
  /** The user's own. */
  readonly rules: readonly Rule[];
}

export const NO_SETTINGS: Settings = {
  gate: false,
  secondTry: true,
  repeatableUpdates: [],
  environments: {},
  ignore: [],
  rules: [],
};

/** Reads the settings in a folder, or else in the nearest one above it that has any. */
export function findSettings(folder: string): Settings {
  return new SettingsFinder().around(folder);
}

/** Looks into each folder once, and gives all that share a file the same settings. */
export class SettingsFinder {
  private readonly nearest = memoized((folder: string): Settings => {
    const path = join(folder, SETTINGS_FILE);
    const isThere = onFile('read', path, () => lstatSync(path, { throwIfNoEntry: false }));
    if (isThere) return parseSettings(readFile(relative('.', path), JSON_LIMIT));
    return dirname(folder) === folder ? NO_SETTINGS : this.nearest(dirname(folder));
  });

  around(folder: string): Settings {
    return this.nearest(resolve(folder));
  }

  /** A root module with no settings around it takes those of the working folder. */
  forRootModule(folder: string): Settings {
    const own = this.around(folder);
    return own === NO_SETTINGS ? this.around('.') : own;
  }
}

export function parseSettings(source: SourceFile): Settings {
  const file = new SettingsText(source);
  const { retryFor, lockTimeout, ignore, rules, ...plain } = file.validated();
  const ids = rules.map(({ id }, index) => id ?? `rule-${index + 1}`);
  return {
    ...plain,
    path: source.path,
    retryForMs: retryFor,
    lockTimeoutMs: lockTimeout,
    ignore: ignore.map(({ rule, address, reason }, index) => ({
      rule: rule.trim(),
      address: address?.trim(),
      reason: reason.trim(),
      origin: file.placeOf(['ignore', index]),
    })),
    rules: rules.map((entry, index) => {
      const id = ids[index] ?? '';
      if (ids.indexOf(id) < index)
        file.fail(['rules', index], `needs an ID of its own: another rule is called ${id}.`);
      const sides = Object.values(entry.mustFollow ?? {}).flatMap(Object.values<string[]>);
      if (new Set(sides.map(({ length }) => length)).size > 1)
        file.fail(
          ['rules', index, 'mustFollow'],
          'can never match. Give every type equally many attributes, in the same order.',
        );
      return ruleOf(id, entry);
    }),
  };
}

function ruleOf(id: string, entry: RuleEntry): Rule {
  const { takesTurns: members, mustFollow: sides, concurrency = 1, retryOn } = entry;
  const limit = concurrency === 1 ? 'one change' : `${concurrency} changes`;
  const parts = [
    members && {
      cause: `a parent of these resources takes ${limit} at a time`,
      remedy: 'Let the resources of each parent take turns.',
      check: takesTurns({ members: together(members), concurrency }),
    },
    sides && {
      cause: `${Object.keys(sides.dependents).join(' or ')} needs its ${Object.keys(sides.prerequisites).join(' or ')} first`,
      remedy: 'Make the resource depend on what it needs.',
      check: mustFollow({
        dependents: together(sides.dependents),
        prerequisites: together(sides.prerequisites),
      }),
    },
  ].filter((part) => part !== undefined);
  const cause = parts.map((part) => part.cause).join(', and that ') || 'this error passes';
  return {
    id,
    // A default ID is a position, which differs between the files of two root modules.
    lockName: entry.id ?? (members && Object.keys(members).sort().join(' ')),
    severity: 'error',
    cause: `${SETTINGS_FILE} says that ${cause}.`,
    retryOn,
    remedy: parts.map(({ remedy }) => remedy).join(' ') || 'Send the change again.',
    checks: parts.map(({ check }) => check),
  };
}

function together(attributes: Readonly<Record<string, string[]>>): ParentSources {
  return Object.fromEntries(
    Object.entries(attributes).map(([type, paths]) => [type, { together: paths }]),
  );
}

/** The file as a tree, in which a message can name the line and the path of a value. */
class SettingsText {
  private readonly root: Node;

  constructor(private readonly source: SourceFile) {
    // A file that was only just created says nothing yet.
    if (source.text.trim() !== '') parseJson(source, JSON_LIMIT, false);
    this.root = parseTree(source.text) ?? { type: 'object', offset: 0, length: 0 };
  }

  validated(): SettingsFile {
    const result = safeParse(settingsSchema(), this.valueOf(this.root, []));
    if (result.success) return result.output;
    // A mistyped key is the cause of the missing one.
    const { path = [], message } =
      result.issues.find(({ expected }) => expected === 'never') ?? result.issues[0];
    const keys = path.map(({ key }) => key as string | number);
    if (path.at(-1)?.origin !== 'key') return this.fail(keys, message);
    return this.fail(keys.slice(0, -1), message, findNodeAtLocation(this.root, keys)?.parent);
  }

  placeOf(path: JSONPath): string {
    return this.source.at(findNodeAtLocation(this.root, path)?.offset ?? 0);
  }

  fail(path: JSONPath, problem: string, node?: Node): never {
    const name = path.map((key) => (typeof key === 'number' ? `[${key}]` : `.${key}`)).join('');
    const place = node ? this.source.at(node.offset) : this.placeOf(path);
    throw new InputError(`${place}: ${name.slice(1) || 'The file'} ${problem}`);
  }

  /** As in Terraform's JSON, a property named `//` is a comment. */
  private valueOf({ type, value, children = [] }: Node, path: JSONPath): unknown {
    if (type === 'array') return children.map((item, at) => this.valueOf(item, [...path, at]));
    if (type !== 'object') return value;
    const entries = new Map<string, unknown>();
    for (const { children: [name, item] = [] } of children) {
      const key = String(name?.value);
      if (!item || key === '//') continue;
      if (entries.has(key)) this.fail(path, `has "${key}" twice. Keep one.`, name);
      entries.set(key, this.valueOf(item, [...path, key]));
    }
    return Object.fromEntries(entries);
  }
}
