import { createHash } from 'node:crypto';
import { isAbsolute, relative, resolve, sep } from 'node:path';
import { pathToFileURL } from 'node:url';
import { structuralRules } from '../../hazards/structural-rules';
import type { Rule, Severity } from '../../hazards/rule';
import { urlOfReport } from '../catalogue';
import type { Located, PlacedFinding } from '../../review/places';
import type { Review } from '../../review/review';
import { version } from '../version';
import { jsonText } from './json';

const LEVELS: Readonly<Record<Severity, string>> = {
  error: 'error',
  warning: 'warning',
  info: 'note',
};
const MAX_RELATED = 100;

/** SARIF 2.1.0, as GitHub code scanning and Azure DevOps read it. */
export function sarifReport(review: Review): string {
  const { findings, covered, ignored, notes, input } = review;
  const { errors = [] } = input;
  const reported = new Set(findings.map(({ rule }) => rule));
  const rules = [...review.rules, ...structuralRules].filter(({ id }) => reported.has(id));
  const remarks = [
    ...ignored.map(({ rule, reason }) => `Ignored ${rule}: ${reason}`),
    ...covered.map(({ rule, resources }) => `The gate covers ${rule} on ${resources.join(', ')}.`),
    ...notes,
  ];
  const occurrences = new Map<string, number>();
  const run = {
    tool: { driver: { name: 'safe-order', version: version(), rules: rules.map(describeRule) } },
    invocations: [
      {
        executionSuccessful: errors.length === 0,
        toolExecutionNotifications: [
          ...errors.map((text) => ({ level: 'error', message: message(text) })),
          ...remarks.map((text) => ({ level: 'note', message: message(text) })),
        ],
      },
    ],
    columnKind: 'utf16CodeUnits',
    results: findings.map((finding) => ({
      ...describeResult(finding, input.path),
      partialFingerprints: fingerprintsOf(finding, occurrences),
    })),
  };
  const schema = 'https://json.schemastore.org/sarif-2.1.0.json';
  return jsonText({ $schema: schema, version: '2.1.0', runs: [run] });
}

function describeRule({ id, severity, cause, error, remedy, reports: [report] = [] }: Rule) {
  return {
    id,
    shortDescription: { text: cause },
    fullDescription: { text: error ? `${cause} The error reads: ${error}` : cause },
    help: { text: remedy },
    helpUri: report && urlOfReport(report),
    defaultConfiguration: { level: LEVELS[severity] },
  };
}

function describeResult(finding: PlacedFinding, inputPath: string) {
  const { rule, severity, resources, places } = finding;
  // Code scanning drops a result that has no file, so a plan's findings point at the plan.
  const [first, ...others] = (
    places.length > 0
      ? places
      : resources.map((address) => ({ address, file: inputPath, line: 1, column: 1 }))
  ).map((place) => locationOf(place));
  const calls = places[0]?.calls ?? [];
  return {
    ruleId: rule,
    level: LEVELS[severity],
    message: message(`${finding.message} ${finding.remedy}`),
    locations: [first],
    relatedLocations: [
      ...others.slice(0, MAX_RELATED),
      ...calls.map((call) => locationOf(call, 'module')),
    ].map((location, id) => ({ id, ...location })),
    // The innermost frame comes first.
    stacks:
      calls.length > 0
        ? [
            {
              frames: [first, ...calls.toReversed().map((call) => locationOf(call, 'module'))].map(
                (location) => ({ location }),
              ),
            },
          ]
        : undefined,
  };
}

/** GitHub reads only the line hash. Its own is the same for all findings of a plan, or of one block. */
function fingerprintsOf(finding: PlacedFinding, occurrences: Map<string, number>) {
  const { rule, stacks, resources, repairable } = finding;
  const identity = JSON.stringify([rule, stacks, resources, repairable]);
  const digest = createHash('sha256').update(identity).digest('hex');
  const occurrence = (occurrences.get(digest) ?? 0) + 1;
  occurrences.set(digest, occurrence);
  return { 'resources/v1': digest, primaryLocationLineHash: `${digest}:${occurrence}` };
}

function locationOf({ address, file, line, column }: Located, kind = 'resource') {
  return {
    physicalLocation: {
      artifactLocation: { uri: uriOf(file) },
      region: { startLine: line, startColumn: column },
    },
    logicalLocations: [{ fullyQualifiedName: address, kind }],
  };
}

/** In a SARIF message, square brackets make a link and braces a placeholder. */
function message(text: string) {
  return { text: text.replace(/[[\]]/g, '\\$&').replace(/[{}]/g, '$&$&') };
}

/** Relative to the working directory where it can be, which in CI is the repository. */
function uriOf(file: string): string {
  const path = relative('.', file);
  if (isAbsolute(path) || path.split(sep)[0] === '..') return pathToFileURL(resolve(file)).href;
  return path.split(sep).map(encodeURIComponent).join('/');
}
