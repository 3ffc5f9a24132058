import { SEVERITIES } from '../../planner/findings';
import type { Input } from '../../sources/input';
import { formatPosition } from '../../terraform/syntax/source-file';
import type { PlacedFinding, Review } from '../review';
import { counted, paragraph, printable } from '../terminal';

const MAX_RESOURCES = 10;

export function textReport(review: Review, columns?: number): string {
  const summary = [summarize(review), ...nextSteps(review)];
  const sections = [
    ...findingsAndNotes(review, columns),
    summary.map((line) => paragraph('', line, columns)).join('\n'),
  ];
  return `${sections.join('\n\n')}\n`;
}

/** The report's sections, without its summary. */
export function findingsAndNotes({ findings, ignored, notes }: Review, columns?: number): string[] {
  const remarks = [
    ...ignored.map(({ rule, reason, resourceCount }) =>
      paragraph(
        'ignored: ',
        `${rule} on ${counted(resourceCount, 'resource')}: ${reason}`,
        columns,
      ),
    ),
    ...notes.map((note) => paragraph('note: ', note, columns)),
  ];
  const sections = [...findings.map((finding) => describe(finding, columns)), remarks.join('\n')];
  return sections.filter((section) => section !== '');
}

function describe(finding: PlacedFinding, columns?: number): string {
  const { severity, rule, message, remedy, places, resources } = finding;
  const lines =
    places.length === 0
      ? resources
      : places.map((place) => `${formatPosition(place)}  ${place.construct ?? place.address}`);
  const shown = lines.length > MAX_RESOURCES ? lines.slice(0, MAX_RESOURCES - 1) : lines;
  const hidden = lines.length - shown.length;
  return [
    `${severity}: ${rule}`,
    paragraph('  ', message, columns),
    ...shown.map((line) => `    ${printable(line)}`),
    ...(hidden > 0 ? [`    and ${hidden} more, which --format json lists`] : []),
    paragraph('  Remedy: ', remedy, columns),
  ].join('\n');
}

function summarize({ findings, input }: Review): string {
  const counts = SEVERITIES.flatMap((severity) => {
    const { length } = findings.filter((finding) => finding.severity === severity);
    if (length === 0) return [];
    return severity === 'info' ? `${length} undecided` : counted(length, severity);
  });
  return `${counts.join(', ') || 'No ordering hazards'} in ${describeScope(input)}.`;
}

function describeScope({ kind, stacks }: Input): string {
  const { length } = stacks
    .flatMap(({ configuration }) => [...configuration.blocks.values()])
    .filter((block) => block.kind === 'resource' && !block.unchanged);
  if (kind === 'plan') return counted(length, 'planned change');
  const resources = counted(length, 'resource');
  return kind === 'app' ? `${resources} of ${counted(stacks.length, 'stack')}` : resources;
}

function nextSteps({ findings, input }: Review): string[] {
  const [first] = findings;
  if (!first) return [];
  const { length } = findings.filter(({ repairable }) => repairable);
  const tool = {
    app: 'SafeOrdering.applyTo(app, { fix: true })',
    file: 'safe-order fix FILE --out FILE',
    folder: undefined,
    plan: undefined,
  }[input.kind];
  return [
    ...(tool && length > 0 ? [`\`${tool}\` repairs ${length} of ${findings.length}.`] : []),
    `\`safe-order explain ${first.rule}\` says more.`,
  ];
}
