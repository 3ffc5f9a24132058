// How many of the edges that authors wrote are missed when they are gone.
import { cpSync, mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import type { PlacedFinding } from '../../lib/cli/review';
import { groupBy } from '../../lib/terraform/collections';
import { parseHcl } from '../../lib/terraform/syntax/hcl';
import { asReference } from '../../lib/terraform/syntax/references';
import { SourceFile } from '../../lib/terraform/syntax/source-file';
import { alarmsIn } from './check';
import { type EdgeLabel, pathOf } from './labels';
import { addressesOf } from './precision';

/** Removes each edge in turn from a copy, and returns those whose removal raises nothing new. */
export function missedEdges(estates: string, edges: readonly EdgeLabel[]): EdgeLabel[] {
  const copy = mkdtempSync(join(tmpdir(), 'safe-order-accuracy-'));
  try {
    return [...groupBy(edges, ({ repo }) => repo)].flatMap(([repo, own]) => {
      const root = { repo, folder: '.' };
      cpSync(pathOf(estates, root), pathOf(copy, root), { recursive: true });
      return own.filter((label) => !isNoticed(pathOf(copy, label), label.edge));
    });
  } finally {
    rmSync(copy, { recursive: true });
  }
}

function isNoticed(folder: string, edge: EdgeLabel['edge']): boolean {
  const before = alarmsIn(folder);
  const { path, text, without } = locate(folder, edge);
  writeFileSync(path, without);
  const after = alarmsIn(folder);
  writeFileSync(path, text);
  if (before instanceof Error || after instanceof Error) return false;

  const keyOf = ({ rule, resources, message }: PlacedFinding) => String([rule, resources, message]);
  const known = new Set(before.map(keyOf));
  const isAnEnd = (address: string) =>
    [edge.from, edge.dependsOn].some((end) => `${address}.`.startsWith(`${end}.`));
  return after.some((finding) => !known.has(keyOf(finding)) && addressesOf(finding).some(isAnEnd));
}

/** The file that has an edge, and its text without it. */
function locate(folder: string, { from, dependsOn }: EdgeLabel['edge']) {
  for (const name of readdirSync(folder).filter((each) => each.endsWith('.tf'))) {
    const path = join(folder, name);
    const text = readFileSync(path, 'utf8').replace(/^\uFEFF/, '');
    const list = parseHcl(new SourceFile(path, text))
      .body.blocks.find(({ type, labels }) =>
        [from, `resource.${from}`].includes([type, ...labels].join('.')),
      )
      ?.body.attributes.get('depends_on')?.value;
    if (list?.kind !== 'tuple') continue;
    const kept = list.items.filter(
      (item) => !`${asReference(item)?.join('.') ?? ''}.`.startsWith(`${dependsOn}.`),
    );
    if (kept.length === list.items.length) continue;
    const entries = kept.map(({ start, end }) => text.slice(start, end)).join(', ');
    return {
      path,
      text,
      without: `${text.slice(0, list.start)}[${entries}]${text.slice(list.end)}`,
    };
  }
  throw new Error(`In ${folder}, the depends_on of ${from} does not name ${dependsOn}.`);
}
