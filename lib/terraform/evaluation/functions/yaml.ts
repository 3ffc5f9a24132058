// Terraform reads YAML 1.2, but with the booleans and the timestamps of YAML 1.1.
import type * as Yaml from 'yaml';

const tag = (name: string) => `tag:yaml.org,2002:${name}`;

const TIMESTAMP =
  /^(\d{4})-(\d\d?)-(\d\d?)(?:[Tt ](\d\d?):(\d\d?):(\d\d?)(?:\.\d+)?(Z|[+-]\d\d:\d\d)?)?$/;

function timestamp(text: string): string {
  const [, year = '', ...rest] = TIMESTAMP.exec(text) ?? [];
  const [month, day, ...clock] = Array.from({ length: 5 }, (_, at) =>
    (rest[at] ?? '').padStart(2, '0'),
  );
  return `${[year, month, day].join('-')}T${clock.join(':')}${rest[5] ?? 'Z'}`;
}

const TAGS: Yaml.ScalarTag[] = [
  { tag: tag('bool'), default: true, test: /^(y|Y|yes|Yes|YES|on|On|ON)$/, resolve: () => true },
  { tag: tag('bool'), default: true, test: /^(n|N|no|No|NO|off|Off|OFF)$/, resolve: () => false },
  { tag: tag('timestamp'), default: true, test: TIMESTAMP, resolve: timestamp },
  { tag: tag('binary'), resolve: (base64) => base64 },
];

export function parseYaml(source: string): unknown {
  // Few configurations use YAML, and loading its library would add a third to our start-up.
  // eslint-disable-next-line @typescript-eslint/no-require-imports
  const { parseDocument } = require('yaml') as typeof Yaml;
  const document = parseDocument(source, {
    merge: true,
    uniqueKeys: false,
    customTags: TAGS,
    // Its warnings would print parts of the text, which may be secret.
    logLevel: 'error',
  });
  const unknownTag = document.warnings.find(({ code }) => code === 'TAG_RESOLVE_FAILED');
  const error = document.errors[0] ?? unknownTag;
  if (error) throw error;
  if (!document.contents) throw new Error('There is no document.');
  return document.toJS();
}
