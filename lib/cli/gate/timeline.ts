import type { Track } from '../../gate/journal';
import type { Span } from '../../gate/summary';
import { groupBy } from '../../terraform/collections';
import { formatDuration } from '../../terraform/durations';
import { printable } from '../terminal';

const COLOURS = { waited: '#d1d9e0', succeeded: '#1f77b4', failed: '#cf222e' };
const [MARGIN, ROW, BAR, CHARACTER, PLOT, TICKS] = [16, 16, 11, 6.7, 640, 4];

/** A row for each change, under its parent, with time running to the right. */
export function timeline(tracks: readonly Track[]): string {
  const spans = tracks.flatMap((track) => track.spans);
  const origin = spans.reduce((first, { start }) => Math.min(first, start), Infinity);
  const latest = spans.reduce((last, { end }) => Math.max(last, end - origin), 1);
  const step = Math.ceil(latest / TICKS / 1000) * 1000;
  const longest = tracks.reduce((most, { label }) => Math.max(most, label.length), 0);
  const left = Math.ceil(3 * MARGIN + longest * CHARACTER);
  const x = (time: number) => left + (time * PLOT) / (TICKS * step);

  let y = MARGIN;
  const bar = (from: number, width: number, kind: Span['kind']) =>
    `<rect x="${from.toFixed(1)}" y="${y}" width="${width.toFixed(1)}" height="${BAR}" fill="${COLOURS[kind]}"/>`;
  const text = (from: number, content: string, style = '') =>
    `<text x="${from}" y="${y + BAR - 1}"${style}>${escaped(content)}</text>`;

  const parts = (['waited', 'succeeded', 'failed'] as const).flatMap((kind, at) => [
    bar(MARGIN + at * 100, BAR, kind),
    text(MARGIN + at * 100 + ROW, kind),
  ]);
  for (const [parent, rows] of groupBy(tracks, (track) => track.parent)) {
    y += 1.5 * ROW;
    parts.push(text(MARGIN, parent ?? 'no shared parent', ' font-weight="bold"'));
    for (const row of rows) {
      y += ROW;
      parts.push(text(2 * MARGIN, row.label));
      for (const { kind, start, end } of row.spans)
        parts.push(bar(x(start - origin), Math.max(x(end) - x(start), 1), kind));
    }
  }
  y += 1.5 * ROW;
  for (let tick = 0; tick <= TICKS; tick++)
    parts.push(text(x(tick * step), formatDuration(tick * step), ' text-anchor="middle"'));

  const [width, height] = [left + PLOT + 2 * MARGIN, y + ROW + MARGIN];
  return [
    `<svg xmlns="http://www.w3.org/2000/svg" width="${width}" height="${height}" viewBox="0 0 ${width} ${height}" font-family="ui-monospace, Menlo, Consolas, DejaVu Sans Mono, monospace" font-size="11" fill="#1f2328">`,
    '<title>When each change waited and ran</title>',
    `<rect width="${width}" height="${height}" fill="#ffffff"/>`,
    ...parts,
    '</svg>\n',
  ].join('\n');
}

function escaped(text: string): string {
  return printable(text).replace(/[<>&]/g, (sign) => `&#${sign.charCodeAt(0)};`);
}
