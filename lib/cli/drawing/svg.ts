import { printable } from '../terminal';
import { type Arrow, NOTHING_WAITS, type Panel } from './panels';
import { HEADING, largest, layOut, LINE, type NodeBox, PADDING, type PanelBox } from './svg-layout';

const COLOURS = { ink: '#1f2328', faint: '#59636e', border: '#d1d9e0', missing: '#cf222e' };
const MONOSPACE = 'font-family="ui-monospace, Menlo, Consolas, DejaVu Sans Mono, monospace"';
const STYLES = {
  title: 'font-size="14" font-weight="bold"',
  subtitle: `${MONOSPACE} font-size="11" fill="${COLOURS.faint}"`,
  prose: 'font-size="12"',
  context: `${MONOSPACE} font-size="11" fill="${COLOURS.faint}" text-anchor="middle"`,
  name: `${MONOSPACE} font-size="13" font-weight="bold" text-anchor="middle"`,
};
const ARROWHEAD = 10;
const LEGEND = { width: 640, height: 48 };

/** A picture that needs no script, style sheet or font, so that it shows wherever SVG does. */
export function svg(panels: readonly Panel[]): string {
  const boxes = layOut(panels, LEGEND.height);
  const width = largest([LEGEND.width, ...boxes.map((box) => box.x + box.width + PADDING)]);
  const height = largest([LEGEND.height, ...boxes.map((box) => box.y + box.height + PADDING)]);
  return [
    `<svg xmlns="http://www.w3.org/2000/svg" width="${width}" height="${height}" viewBox="0 0 ${width} ${height}" font-family="Helvetica, Arial, sans-serif" fill="${COLOURS.ink}">`,
    '<title>What runs side by side, what waits, and why</title>',
    `<defs>${arrowhead('exists', COLOURS.faint)}${arrowhead('missing', COLOURS.missing)}</defs>`,
    `<rect width="${width}" height="${height}" fill="#ffffff"/>`,
    ...(panels.length > 0 ? legend() : [text(PADDING, 28, 'prose', NOTHING_WAITS)]),
    ...boxes.flatMap(drawPanel),
    '</svg>\n',
  ].join('\n');
}

function legend(): string[] {
  return [
    line(`M${PADDING} 24h32`, false),
    text(PADDING + 40, 28, 'prose', 'order that exists'),
    line('M176 24h32', true),
    text(216, 28, 'prose', 'order that is missing'),
    text(360, 28, 'prose', 'Time runs down. Queues run side by side.'),
  ];
}

function drawPanel({ x, y, width, height, panel, reason, nodes }: PanelBox): string[] {
  const isSafe = panel.arrows.length > 0 && !panel.arrows.some(({ isMissing }) => isMissing);
  const border = isSafe ? COLOURS.border : COLOURS.missing;
  return [
    `<g transform="translate(${x} ${y})">`,
    `<rect width="${width}" height="${height}" rx="8" fill="#f6f8fa" stroke="${border}"/>`,
    text(PADDING, PADDING + 12, 'title', panel.title),
    text(PADDING, PADDING + 12 + LINE, 'subtitle', panel.subtitle),
    ...reason.map((words, at) => text(PADDING, HEADING + 10 + at * LINE, 'prose', words)),
    ...panel.arrows.flatMap((arrow) => drawArrow(arrow, nodes)),
    ...[...nodes.values()].flatMap(drawNode),
    '</g>',
  ];
}

function drawNode({ x, y, width, height, context, name }: NodeBox): string[] {
  const middle = x + width / 2;
  const baseline = y + (height - context.length * LINE) / 2 + 4;
  return [
    `<rect x="${x}" y="${y}" width="${width}" height="${height}" rx="6" fill="#ffffff" stroke="${COLOURS.faint}"/>`,
    ...context.map((words, at) => text(middle, baseline + at * LINE, 'context', words)),
    text(middle, baseline + context.length * LINE, 'name', name),
  ];
}

function drawArrow({ earlier, later, isMissing }: Arrow, nodes: PanelBox['nodes']): string[] {
  const [from, to] = [nodes.get(earlier), nodes.get(later)];
  if (!from || !to) return [];
  const [x1, y1] = [from.x + from.width / 2, from.y + from.height];
  const [x2, y2] = [to.x + to.width / 2, to.y - ARROWHEAD];
  // Curves stay apart where right angles would hide a missing arrow under one that exists.
  const turn = (y1 + y2) / 2;
  return [line(`M${x1} ${y1}C${x1} ${turn} ${x2} ${turn} ${x2} ${y2}V${to.y}`, isMissing)];
}

function line(path: string, isMissing: boolean): string {
  const look = isMissing
    ? `stroke="${COLOURS.missing}" stroke-dasharray="4 3" marker-end="url(#missing)"`
    : `stroke="${COLOURS.faint}" marker-end="url(#exists)"`;
  return `<path d="${path}" fill="none" stroke-width="1.5" ${look}/>`;
}

function arrowhead(id: string, colour: string): string {
  return `<marker id="${id}" markerWidth="6" markerHeight="6" refX="6" refY="3" orient="auto"><path d="M0 0L6 3L0 6z" fill="${colour}"/></marker>`;
}

function text(x: number, y: number, style: keyof typeof STYLES, content: string): string {
  const escaped = printable(content).replace(/[<>&]/g, (sign) => `&#${sign.charCodeAt(0)};`);
  return `<text x="${x}" y="${y}" ${STYLES[style]}>${escaped}</text>`;
}
