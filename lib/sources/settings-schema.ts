// The form of safe-order.json, from which its types, its checks and safe-order.schema.json all come.
// Users store the file: only ever add to it. Each message ends a sentence that starts with the key.
import * as v from 'valibot';
import { millisecondsIn } from '../terraform/durations';
import { didYouMean } from './suggestions';
import { problemWithLocksSetting } from './store-url';

const RULE_ID = /^[A-Za-z0-9][\w.-]*$/;
const RESOURCE_TYPE = /^[A-Za-z_][\w-]*$/;
const ATTRIBUTE = /^[A-Za-z_][\w-]*(\.[A-Za-z_][\w-]*)*$/;
const DURATION = /^((\d+(\.\d*)?|\.\d+)(ns|us|µs|ms|s|m|h))+$/;
const NOT_BLANK = /\S/;

export type SettingsFile = v.InferOutput<ReturnType<typeof settingsSchema>>;
export type RuleEntry = v.InferOutput<ReturnType<typeof ruleSchema>>;

/** A function, so that a command which finds no file never builds it. */
export function settingsSchema() {
  return object({
    $schema: optional(
      text('the path of safe-order.schema.json'),
      'Where editors find this schema.',
    ),
    gate: withDefault(
      flag(),
      false,
      'Applies go through the gate, so `check` lists what the gate cures as covered.',
    ),
    lanes: optional(
      count(),
      'How many processes the gate may start for one provider configuration.',
    ),
    retryFor: optional(
      duration(),
      'For how long the gate sends a change again after a transient error.',
    ),
    secondTry: withDefault(
      flag(),
      true,
      'The gate sends a create or a delete that may have lost a race once more, alone.',
    ),
    repeatableUpdates: withDefault(
      list(text('a resource type', RESOURCE_TYPE), 'a list of resource types'),
      [],
      'Further resource types whose update is safe to send again after a transient error.',
    ),
    locks: optional(
      // A password may be in it by mistake, so the value is never quoted.
      v.pipe(
        v.string('is no URL.'),
        v.check(
          (url) => !problemWithLocksSetting(url),
          ({ input }) => problemWithLocksSetting(input) ?? '',
        ),
        v.regex(/^\s*(https?|postgres(ql)?):\/\//, 'must start with https:// or postgres://.'),
      ),
      'The store through which applies on several machines take turns: the URL of an Azure blob container, or postgres://… without a password.',
    ),
    lockTimeout: optional(duration(), 'For how long a change waits for another apply.'),
    environments: withDefault(
      byName(
        v.string(),
        v.pipe(
          list(text('the path of a .tfvars file'), 'a list of files'),
          v.minLength(1, 'names no file.'),
        ),
        'an object such as { "prod": ["prod.tfvars"] }',
      ),
      {},
      'The variable files of each environment, relative to a root module. A root module is checked once for each environment whose files it has.',
    ),
    ignore: withDefault(list(ignoreSchema()), [], 'Hazards that are accepted.'),
    rules: withDefault(
      list(ruleSchema()),
      [],
      'Your own rules. One with the ID of a built-in rule takes its place.',
    ),
  });
}

function ignoreSchema() {
  return object({
    rule: described(text("a rule's ID"), "A rule's ID."),
    address: optional(
      text('the address of a resource or a module'),
      'A resource or a module. Without it, the rule is ignored everywhere.',
    ),
    reason: described(text('a sentence on why it is safe here'), 'Say why it is safe here.'),
  });
}

function ruleSchema() {
  const entries = object({
    id: optional(
      text('letters, digits, "-", "_" and "."', RULE_ID),
      'Names it in reports and suppressions. By default rule-1, rule-2 and so on.',
    ),
    takesTurns: optional(
      attributesByType(),
      'For each resource type, the attributes whose values together name the parent.',
    ),
    concurrency: optional(count(), 'How many changes one parent takes at once. By default 1.'),
    mustFollow: optional(
      object({
        dependents: described(
          attributesByType(),
          'For each type that must wait, the attributes that name what it waits for.',
        ),
        prerequisites: described(
          attributesByType(),
          'For each type that must come first, the attributes that hold the same values.',
        ),
      }),
      'Resources that must wait for others with equal values.',
    ),
    retryOn: optional(
      list(text('a part of the error message'), 'a list of texts'),
      "The gate sends a change again when its error holds one of these texts: on the rule's types, or on all if it names none.",
    ),
  });
  return v.pipe(
    entries,
    v.check(
      ({ takesTurns, mustFollow, retryOn }) => Boolean(takesTurns ?? mustFollow ?? retryOn?.length),
      'does nothing. Give it "takesTurns", "mustFollow" or "retryOn".',
    ),
    v.forward(
      v.check(
        ({ concurrency, takesTurns }) => concurrency === undefined || takesTurns !== undefined,
        'has no effect without "takesTurns".',
      ),
      ['concurrency'],
    ),
    // The same two checks, for editors.
    v.metadata({
      anyOf: [
        { required: ['takesTurns'] },
        { required: ['mustFollow'] },
        { required: ['retryOn'], properties: { retryOn: { minItems: 1 } } },
      ],
      dependencies: { concurrency: ['takesTurns'] },
    }),
  );
}

function attributesByType() {
  const example = 'an object such as { "postgresql_grant": ["database"] }';
  const attribute = text('an attribute such as "database" or "network.subnet_id"', ATTRIBUTE);
  const type = v.pipe(
    v.string(),
    v.regex(RESOURCE_TYPE, ({ input }) => `has the key "${input}", which is no resource type.`),
  );
  return v.pipe(
    byName(type, list(attribute, 'a list of attributes'), example),
    v.minEntries(1, `names no resource type. Use ${example}.`),
  );
}

/** @param example ends the sentence "Use …" */
function use(example: string) {
  return ({ input }: { input: unknown }) => {
    const kind = Array.isArray(input) ? 'a list' : isObject(input) && 'an object';
    return `is ${kind || JSON.stringify(input)}. Use ${example}.`;
  };
}

const flag = () => v.boolean(use('true or false'));

function count() {
  const message = use('a whole number from 1');
  return v.pipe(v.number(message), v.integer(message), v.minValue(1, message));
}

function text(example: string, pattern = NOT_BLANK) {
  return v.pipe(v.string(use(example)), v.regex(pattern, use(example)));
}

/** It is read as milliseconds. */
function duration() {
  return v.pipe(text('a duration such as "30m" or "1h30m"', DURATION), v.transform(millisecondsIn));
}

function list<Item extends v.GenericSchema>(item: Item, example = 'a list') {
  return v.array(item, use(example));
}

function byName<Value extends v.GenericSchema>(
  key: v.GenericSchema<string>,
  value: Value,
  example: string,
) {
  return v.pipe(anObject(example), v.record(key, value));
}

function object<Entries extends v.ObjectEntries>(entries: Entries) {
  const keys = Object.keys(entries);
  const onKey = ({ path, expected }: v.StrictObjectIssue) => {
    const key = String(path?.[0].key);
    if (expected === 'never')
      return `has the unknown key "${key}".${didYouMean(key, keys)} The keys are ${keys.join(', ')}.`;
    return `needs a "${key}". ${v.getDescription(entries[key] as v.GenericSchema) ?? ''}`;
  };
  return v.pipe(
    anObject(`an object with any of ${keys.join(', ')}`),
    v.strictObject(entries, onKey),
  );
}

/** The library would take a list for an object. */
function anObject(example: string) {
  return v.custom<unknown>(isObject, use(example));
}

function isObject(value: unknown): boolean {
  return typeof value === 'object' && value !== null && !Array.isArray(value);
}

function described<Schema extends v.GenericSchema>(schema: Schema, description: string) {
  return v.pipe(schema, v.description(description));
}

function optional<Schema extends v.GenericSchema>(schema: Schema, description: string) {
  return v.optional(described(schema, description));
}

function withDefault<Schema extends v.GenericSchema>(
  schema: Schema,
  value: v.InferInput<Schema>,
  description: string,
) {
  return v.optional(described(schema, description), value);
}
