// How often `explain` names the right rule: `npx ts-node bench/explain.ts FILE`.
// In FILE, each quoted error follows a line `=== OWNER/REPOSITORY#NUMBER [RULE|none]`. A report that
// rules cite is a case of those rules; any other needs the label.
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { reportedRules } from '../lib/cli/catalogue';
import { run } from '../lib/cli/run';
import { groupBy } from '../lib/terraform/collections';

function rulesNamedFor(log: string, path: string): string[] {
  writeFileSync(path, log);
  let printed = '';
  run(['explain', path], { out: (text) => (printed += String(text)), error: console.error });
  return printed.match(/^[\w-]+(?= \(\w+\)$)/gm) ?? [];
}

function judge(entry: string, path: string) {
  const [heading = '', ...lines] = entry.split('\n');
  const [report = '', label] = heading.trim().split(' ');
  const citing = reportedRules.filter(({ reports }) => reports?.includes(report));
  const named = rulesNamedFor(lines.join('\n'), path);
  if (label === 'none')
    return { report, named, group: 'Errors of no rule', isRight: named.length === 0 };
  const right = label === undefined ? citing.map(({ id }) => id) : [label];
  if (right.length === 0) throw new Error(`No rule cites ${report}. Give it a label.`);
  const group = citing.length > 0 ? 'Cited reports' : 'Other reports of the same hazards';
  return { report, named, group, isRight: named.some((id) => right.includes(id)) };
}

const [file] = process.argv.slice(2);
if (file === undefined) throw new Error('Name a file of quoted errors.');
const folder = mkdtempSync(join(tmpdir(), 'safe-order-explain-'));
const [, ...entries] = readFileSync(file, 'utf8').split(/^=== /m);
const verdicts = entries.map((entry) => judge(entry, join(folder, 'apply.log')));
rmSync(folder, { recursive: true });

for (const [group, all] of groupBy(verdicts, (verdict) => verdict.group)) {
  const right = all.filter(({ isRight }) => isRight);
  const several = right.filter(({ named }) => named.length > 1).length;
  console.log(`${group}: ${right.length} of ${all.length} right, ${several} beside other rules`);
  for (const { report, named, isRight } of all)
    if (!isRight || named.length > 1)
      console.log(
        `  ${isRight ? 'several' : 'wrong  '} ${report}: ${named.join(', ') || 'nothing'}`,
      );
}
