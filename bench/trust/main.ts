// Prints how far the findings can be trusted on labelled repositories. See docs/accuracy.md.
import { existsSync } from 'node:fs';
import { parseArgs } from 'node:util';
import { progress, type Row, table } from '../report';
import { pathOf, readLabels } from './labels';
import { addressesOf, type Alarm, alarmsOf } from './precision';
import { missedEdges } from './recall';

const USAGE = 'Usage: npm run accuracy -- ESTATES [LABELS...] [--details]';

function share(work: string, part: number, whole: number, percent: number): Row {
  const measured =
    whole > 0 ? `${Math.floor((100 * part) / whole)}% (${part} of ${whole})` : 'none';
  return { work, measured, target: `≥ ${percent}%`, isMet: 100 * part >= percent * whole };
}

/** In the form of findings.json, so that an unlabelled one only needs its label. */
function asLabel({ repo, folder, finding, label }: Alarm): string {
  const addresses = addressesOf(finding);
  return JSON.stringify({ repo, folder, rule: finding.rule, addresses, label: label ?? null });
}

function main(): void {
  const { values, positionals } = parseArgs({
    options: { details: { type: 'boolean' } },
    allowPositionals: true,
  });
  if (positionals.length === 0) throw new Error(USAGE);
  const [estates, ...others] = positionals;
  const labels = readLabels(others.length > 0 ? others : [estates]);

  progress('Checking every folder');
  const { alarms, folders, unread } = alarmsOf(estates, labels.findings);
  const labelled = alarms.filter(({ label }) => label !== undefined);
  const real = labelled.filter(({ label }) => label === 'true');
  progress('Removing each edge');
  const edges = labels.edges.filter((label) => existsSync(pathOf(estates, label)));
  const missed = missedEdges(estates, edges);

  if (values.details) {
    for (const { message } of unread) console.log(`unread ${message}`);
    for (const alarm of alarms)
      if (alarm.label !== 'true') console.log(`finding ${asLabel(alarm)}`);
    for (const label of missed) console.log(`missed ${JSON.stringify(label)}`);
  }
  const rows = [
    { work: 'Folders read', measured: `${folders - unread.length} of ${folders}` },
    {
      work: 'Errors and warnings with a label',
      measured: `${labelled.length} of ${alarms.length}`,
    },
    share('Of those, real', real.length, labelled.length, 90),
    {
      work: 'Of the real ones, unlikely to fail',
      measured: `${real.filter(({ unlikely }) => unlikely).length} of ${real.length}`,
    },
    {
      work: 'Labelled edges in these repositories',
      measured: `${edges.length} of ${labels.edges.length}`,
    },
    share('Of those, noticed when removed', edges.length - missed.length, edges.length, 75),
    {
      work: 'Of the others, named in a note',
      measured: `${missed.filter(({ isNoted }) => isNoted).length} of ${missed.length}`,
    },
  ];
  console.log(`\n${table(rows)}`);
}

try {
  main();
} catch (error) {
  console.error((error as Error).message);
  process.exitCode = 1;
}
