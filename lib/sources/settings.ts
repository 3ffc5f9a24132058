// safe-order.json, which serves the command and the gate. Users store it: only ever add to its form,
// and to safe-order.schema.json alike.
import { lstatSync } from 'node:fs';
import { dirname, join, relative, resolve } from 'node:path';
import { parseTree } from 'jsonc-parser';
import { plannerRules } from '../hazards/own-rules';
import { type Rule, type Selector, takesTurns } from '../hazards/rule';
import { builtInRules } from '../providers/index';
import { millisecondsIn } from '../terraform/durations';
import type { SourceFile } from '../terraform/syntax/source-file';
import { onFile } from './file-errors';
import { JSON_LIMIT } from './limits';
import { parseJson } from './parse-json';
import { readFile } from './read-file';
import { Field } from './settings-field';

export const SETTINGS_FILE = 'safe-order.json';

/** A decision to live with a hazard. The resources that it covers are neither reported nor repaired. */
export interface Ignore {
  readonly rule: string;
  readonly reason: string;
  /** A resource, a block with all its instances, or a module. Absent: everything. */
  readonly address?: string;
  /** Where it was written, for messages. */
  readonly origin: string;
}

export interface Settings {
  /** Absent when there is no file. */
  readonly path?: string;
  /** Whether applies go through the gate. */
  readonly gate: boolean;
  /** How many processes the gate may start for one provider configuration. */
  readonly lanes?: number;
  /** For how long the gate sends a change again after a transient error. */
  readonly retryForMs?: number;
  readonly ignore: readonly Ignore[];
  /** The user's own, which hold beside the built-in ones. */
  readonly rules: readonly Rule[];
}

export const NO_SETTINGS: Settings = { gate: false, ignore: [], rules: [] };

const RULE_ID = /^[A-Za-z0-9][\w.-]*$/;
const RESOURCE_TYPE = /^[A-Za-z_][\w-]*$/;
const ATTRIBUTE = /^[A-Za-z_][\w-]*(\.[A-Za-z_][\w-]*)*$/;

/** Reads the settings in a folder, or else in the nearest one above it that has any. */
export function findSettings(folder: string): Settings {
  for (let current = resolve(folder); ; current = dirname(current)) {
    const path = relative('.', join(current, SETTINGS_FILE));
    const isThere = onFile('read', path, () => lstatSync(path, { throwIfNoEntry: false }));
    if (isThere) return parseSettings(readFile(path, JSON_LIMIT));
    if (dirname(current) === current) return NO_SETTINGS;
  }
}

export function parseSettings(source: SourceFile): Settings {
  // A file that was only just created says nothing yet.
  if (source.text.trim() !== '') parseJson(source, JSON_LIMIT, false);
  const root = parseTree(source.text) ?? { type: 'object', offset: 0, length: 0 };
  const keys = ['$schema', 'gate', 'lanes', 'retryFor', 'ignore', 'rules'] as const;
  const { $schema, gate, lanes, retryFor, ignore, rules } = new Field(source, root).object(keys);
  $schema?.text('the path of safe-order.schema.json');
  const takenIds = new Set([...builtInRules, ...plannerRules].map(({ id }) => id));
  return {
    path: source.path,
    gate: gate?.boolean() ?? false,
    lanes: lanes?.count(),
    retryForMs: retryFor && durationOf(retryFor),
    ignore: ignore?.items().map(ignoreOf) ?? [],
    rules: rules?.items().map((rule, index) => ruleOf(rule, index, takenIds)) ?? [],
  };
}

function durationOf(field: Field): number {
  const example = 'a duration such as "30m" or "1h30m"';
  return millisecondsIn(field.text(example)) ?? field.refuse(example);
}

function ignoreOf(field: Field): Ignore {
  const { rule, address, reason } = field.object(['rule', 'address', 'reason']);
  return {
    rule: rule?.text("a rule's ID").trim() ?? field.fail('needs a "rule".'),
    address: address?.text('the address of a resource or a module').trim(),
    reason:
      reason?.text('a sentence on why it is safe here').trim() ??
      field.fail('needs a "reason". Say why it is safe here.'),
    origin: field.place,
  };
}

function ruleOf(field: Field, index: number, takenIds: Set<string>): Rule {
  const given = field.object(['id', 'takesTurns', 'concurrency', 'retryOn']);
  const id = given.id?.text('letters, digits, "-", "_" and "."', RULE_ID) ?? `rule-${index + 1}`;
  if (takenIds.has(id))
    (given.id ?? field).refuse(`an ID of its own: another rule is called ${id}`);
  takenIds.add(id);

  const members = given.takesTurns && selectorsOf(given.takesTurns);
  const concurrency = given.concurrency?.count() ?? 1;
  const retryOn = given.retryOn
    ?.items('a list of texts')
    .map((text) => text.text('a part of the error message'));
  if (!members && !retryOn?.length) field.fail('does nothing. Give it "takesTurns" or "retryOn".');
  if (!members) given.concurrency?.fail('has no effect without "takesTurns".');

  const limit = concurrency === 1 ? 'one change' : `${concurrency} changes`;
  return {
    id,
    severity: 'error',
    cause: members
      ? `${SETTINGS_FILE} says that a parent of these resources takes ${limit} at a time.`
      : `${SETTINGS_FILE} says that this error passes.`,
    retryOn,
    remedy: members ? 'Let the resources of each parent take turns.' : 'Send the change again.',
    checks: members ? [takesTurns({ members, concurrency })] : [],
  };
}

function selectorsOf(field: Field): Record<string, Selector> {
  const example = 'an object such as { "postgresql_grant": ["database"] }';
  const types = field.entries(example, (type) =>
    RESOURCE_TYPE.test(type) ? undefined : `has the key "${type}", which is no resource type.`,
  );
  if (types.size === 0) field.fail(`names no resource type. Use ${example}.`);
  return Object.fromEntries(
    Array.from(types, ([type, attributes]) => {
      const paths = attributes
        .items('a list of attributes')
        .map((path) =>
          path.text('an attribute such as "database" or "network.subnet_id"', ATTRIBUTE),
        );
      return [type, parentNamedBy(paths)];
    }),
  );
}

/** Each item of a list names a parent. Resources that leave an attribute unset share its default. */
function parentNamedBy(paths: readonly string[]): Selector {
  if (paths.length === 0) return () => 'one parent';
  return (resource) =>
    paths
      .map((path) => (path === 'id' ? [resource.id] : resource.texts(path)))
      .map((texts) => (texts.length > 0 ? texts : ['(unset)']))
      .reduce((names, texts) => names.flatMap((name) => texts.map((text) => `${name}, ${text}`)));
}
