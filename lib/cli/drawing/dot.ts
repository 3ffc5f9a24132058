import { printable, wrap } from '../terminal';
import { NOTHING_WAITS, type Panel } from './panels';

const REASON_WIDTH = 60;
const MISSING = ' [style=dashed, color="#cf222e", fontcolor="#cf222e", label=" missing"]';

export function dot(panels: readonly Panel[]): string {
  return [
    'digraph queues {',
    '  graph [fontname=Helvetica, fontsize=11, style=rounded, color="#8c959f"];',
    '  node [fontname=Helvetica, fontsize=11, shape=box, style=rounded];',
    '  edge [fontname=Helvetica, fontsize=10];',
    ...(panels.length > 0 ? panels.flatMap(cluster) : [`  label=${quoted(NOTHING_WAITS)};`]),
    '}\n',
  ].join('\n');
}

function cluster({ title, subtitle, reason, rows, arrows }: Panel, index: number): string[] {
  const ids = new Map(rows.flat().map((name, at) => [name, `n${index}_${at}`]));
  return [
    `  subgraph cluster_${index} {`,
    `    label=${quoted(title, subtitle, ...wrap(reason, REASON_WIDTH))};`,
    ...Array.from(ids, ([name, id]) => `    ${id} [label=${quoted(name)}];`),
    ...arrows.map(
      ({ earlier, later, isMissing }) =>
        `    ${ids.get(earlier) ?? ''} -> ${ids.get(later) ?? ''}${isMissing ? MISSING : ''};`,
    ),
    '  }',
  ];
}

function quoted(...lines: string[]): string {
  const escaped = lines.map((line) =>
    printable(line).replace(/["\\]/g, '\\$&').replaceAll('&', '&amp;'),
  );
  return `"${escaped.join('\\n')}"`;
}
