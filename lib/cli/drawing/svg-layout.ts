import { moduleInstanceOf, parseAddress, withinModule } from '../../terraform/addresses';
import { printable, wrap } from '../terminal';
import type { Panel } from './panels';

export interface Box {
  readonly x: number;
  readonly y: number;
  readonly width: number;
  readonly height: number;
}

/** A resource. Its address is split, since the type is long and mostly the same down a queue. */
export interface NodeBox extends Box {
  readonly context: readonly string[];
  readonly name: string;
}

export interface PanelBox extends Box {
  readonly panel: Panel;
  readonly reason: readonly string[];
  /** By address, relative to the panel. */
  readonly nodes: ReadonlyMap<string, NodeBox>;
}

export const PADDING = 16;
export const LINE = 16;
export const HEADING = 3 * LINE + 8;

const GAP = 16;
const ROW_GAP = 36;
const MIN_TEXT_WIDTH = 300;
const PAGE_WIDTH = 1280;
/** No font can be measured here. These are generous widths of one character in each style. */
const CHARACTER = { title: 9, prose: 6.4, context: 6.7, name: 7.9 };

/** Puts the panels side by side, on as many shelves as the page's width asks for. */
export function layOut(panels: readonly Panel[], top: number): PanelBox[] {
  let [x, y, bottom] = [PADDING, top, top];
  return panels.map(measure).map((box) => {
    if (x > PADDING && x + box.width > PAGE_WIDTH) [x, y] = [PADDING, bottom + GAP];
    const placed = { ...box, x, y };
    x += box.width + GAP;
    bottom = Math.max(bottom, y + box.height);
    return placed;
  });
}

function measure(panel: Panel): Omit<PanelBox, 'x' | 'y'> {
  const labels = panel.rows.flat().map(labelOf);
  const width =
    2 * PADDING +
    largest(
      labels.map(({ context, name }) =>
        largest([widthOf(name, 'name'), ...context.map((line) => widthOf(line, 'context'))]),
      ),
    );
  const height = (largest(labels.map(({ context }) => context.length)) + 2) * LINE;
  const widthOfRow = ({ length }: readonly string[]) => length * (width + GAP) - GAP;
  const inner = largest([
    MIN_TEXT_WIDTH,
    widthOf(panel.title, 'title'),
    widthOf(panel.subtitle, 'context'),
    ...panel.reason.split(' ').map((word) => widthOf(word, 'prose')),
    ...panel.rows.map(widthOfRow),
  ]);

  const reason = wrap(panel.reason, Math.min(inner, PAGE_WIDTH / 2) / CHARACTER.prose);
  const top = HEADING + (reason.length + 1) * LINE;
  const nodes = panel.rows.flatMap((row, rowIndex) =>
    row.map((address, column): [string, NodeBox] => {
      const x = PADDING + (inner - widthOfRow(row)) / 2 + column * (width + GAP);
      const y = top + rowIndex * (height + ROW_GAP);
      return [address, { ...labelOf(address), x, y, width, height }];
    }),
  );
  return {
    panel,
    reason,
    nodes: new Map(nodes),
    width: inner + 2 * PADDING,
    height: top + panel.rows.length * (height + ROW_GAP) - ROW_GAP + PADDING,
  };
}

function labelOf(address: string): Pick<NodeBox, 'context' | 'name'> {
  const { type } = parseAddress(address);
  const local = withinModule(address);
  // A stack has a name, but no address.
  if (!local.startsWith(`${type}.`)) return { context: [], name: address };
  const modules = moduleInstanceOf(address).slice(0, -1);
  return { context: modules ? [modules, type] : [type], name: local.slice(type.length + 1) };
}

function widthOf(text: string, style: keyof typeof CHARACTER): number {
  // From U+2E80 on, most characters are East Asian and twice as wide.
  const cells = printable(text).replace(/[\u2e80-\ud7ff]/g, '..').length;
  return 2 * Math.ceil((cells * CHARACTER[style]) / 2);
}

export function largest(numbers: readonly number[]): number {
  return numbers.reduce((a, b) => Math.max(a, b), 0);
}
