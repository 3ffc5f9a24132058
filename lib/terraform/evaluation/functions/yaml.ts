// Terraform reads YAML 1.2, but with the booleans and the timestamps of YAML 1.1.
import type * as Yaml from 'js-yaml';
import { oncePer } from '../../memoized';
import { MAX_SIZE } from '../operands';
import { INVALID, UNDECIDED } from '../unknowns';

const TIMESTAMP =
  /^(\d{4})-(\d\d?)-(\d\d?)(?:[Tt ](\d\d?):(\d\d?):(\d\d?)(?:\.\d+)?(Z|[+-]\d\d:\d\d)?)?$/;
const TRUE = /^(y|Y|yes|Yes|YES|on|On|ON|true|True|TRUE)$/;
const FALSE = /^(n|N|no|No|NO|off|Off|OFF|false|False|FALSE)$/;
/** From the start of a node, past any comment, anchor and tag. */
const BLOCK_SCALAR = /(\s|#.*[\r\n]|[&!]\S*\s)*[|>]/y;

function timestamp(text: string): string {
  const [, year = '', ...rest] = TIMESTAMP.exec(text) ?? [];
  const [month, day, ...clock] = Array.from({ length: 5 }, (_, at) =>
    (rest[at] ?? '').padStart(2, '0'),
  );
  return `${[year, month, day].join('-')}T${clock.join(':')}${rest[5] ?? 'Z'}`;
}

const schemaOf = oncePer(({ CORE_SCHEMA, Type }: typeof Yaml) => {
  const scalar = (name: string, patterns: RegExp[], construct: (text: string) => unknown) =>
    new Type(`tag:yaml.org,2002:${name}`, {
      kind: 'scalar',
      resolve: (text: string) => patterns.some((pattern) => pattern.test(text)),
      construct,
    });
  return CORE_SCHEMA.extend({
    implicit: [
      scalar('bool', [TRUE, FALSE], (text) => TRUE.test(text)),
      scalar('int', [/^([-+]?\d+|0o[0-7]+|0x[\da-fA-F]+)$/], Number),
      scalar('float', [/^[-+]?(\.\d+|\d+(\.\d*)?)([eE][-+]?\d+)?$/], Number),
      scalar('timestamp', [TIMESTAMP], timestamp),
      scalar('merge', [/^<<$/], String),
    ],
    explicit: [scalar('binary', [/^/], String)],
  });
});

/** How many values it holds once its aliases are written out. Sixty lines can stand for more than any memory. */
const sizeOf: (collection: object) => number = oncePer((collection) =>
  Object.values(collection).reduce<number>(
    (size, item) => size + (typeof item === 'object' && item !== null ? sizeOf(item as object) : 1),
    1,
  ),
);

/**
 * The library adds a line break to the end of a text, which Terraform does not. And Terraform reads a
 * block scalar as a plain one before it makes a string of it, so that `no` becomes "false".
 */
function blockScalarsIn(source: string): Yaml.LoadOptions['listener'] {
  const lastLine = source.slice(Math.max(source.lastIndexOf('\n'), source.lastIndexOf('\r')) + 1);
  // After a line of mere indentation, the break that a scalar keeps may be that of an earlier line.
  const added = /[^ ]/.test(lastLine) ? /\n$/ : /(?<=(^|\n) *)\n$/;
  const starts: number[] = [];
  return (event, state: Yaml.State & { readonly tag?: string | null }) => {
    if (event === 'open') return void starts.push(state.position);
    BLOCK_SCALAR.lastIndex = starts.pop() ?? 0;
    if (typeof state.result !== 'string' || !BLOCK_SCALAR.test(state.input)) return;
    const isLast = lastLine !== '' && state.position >= state.length;
    const text = isLast ? state.result.replace(added, '') : state.result;
    const type = state.tag
      ? undefined
      : state.implicitTypes.find((each) => each.resolve(text || null));
    const value: unknown = type ? type.construct(text) : text;
    const isRespelled = typeof value === 'boolean' || Number.isSafeInteger(value);
    state.result = value === null ? null : isRespelled ? JSON.stringify(value) : text;
  };
}

export function parseYaml(source: string): unknown {
  // Few configurations use YAML, so its library is not part of our start-up.
  // eslint-disable-next-line @typescript-eslint/no-require-imports
  const yaml = require('js-yaml') as typeof Yaml;
  const hasDocument = /^[ \t]*[^\s#]/m.test(source.trimStart());
  if (!hasDocument) throw INVALID;
  // With `json`, the last of two equal keys wins, as in Terraform.
  const options = { schema: schemaOf(yaml), json: true, maxTotalMergeKeys: MAX_SIZE };
  const document = yaml.load(source, { ...options, listener: blockScalarsIn(source) });
  if (sizeOf([document]) > MAX_SIZE) throw UNDECIDED;
  return document;
}
