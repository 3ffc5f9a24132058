import { printable, wrap } from '../terminal';
import { NOTHING_WAITS, type Panel } from './panels';

const REASON_WIDTH = 48;

export function mermaid(panels: readonly Panel[]): string {
  const missing = panels
    .flatMap(({ arrows }) => arrows)
    .flatMap(({ isMissing }, at) => (isMissing ? [at] : []));
  return [
    'flowchart TB',
    ...(panels.length > 0 ? panels.flatMap(subgraph) : [`  nothing[${quoted(NOTHING_WAITS)}]`]),
    '  classDef why fill:none,stroke:none',
    ...(missing.length > 0 ? [`  linkStyle ${missing.join()} stroke:#cf222e`] : []),
    '',
  ].join('\n');
}

function subgraph({ title, subtitle, reason, rows, arrows }: Panel, index: number): string[] {
  const ids = new Map(rows.flat().map((name, at) => [name, `n${index}_${at}`]));
  return [
    `  subgraph panel${index}[${quoted(title)}]`,
    '    direction TB',
    // A title of several lines would overlap the nodes.
    `    why${index}[${quoted(subtitle, ...wrap(reason, REASON_WIDTH))}]:::why`,
    ...Array.from(ids, ([name, id]) => `    ${id}[${quoted(name)}]`),
    ...arrows.map(
      ({ earlier, later, isMissing }) =>
        `    ${ids.get(earlier) ?? ''} ${isMissing ? '-. missing .->' : '-->'} ${ids.get(later) ?? ''}`,
    ),
    '  end',
  ];
}

/** Mermaid reads HTML, Markdown, icons and directives in a label, so little is left as it is. */
function quoted(...lines: string[]): string {
  const escaped = lines.map((line) =>
    printable(line).replace(
      /[^\p{L}\p{N} _.,'()[\]/-]/gu,
      (sign) => `#${sign.codePointAt(0) ?? 32};`,
    ),
  );
  return `"${escaped.join('<br>')}"`;
}
