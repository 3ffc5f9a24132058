// How many of the edges that authors wrote are missed when they are gone.
import { cpSync, mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import type { PlacedFinding } from '../../lib/review/review';
import { ModuleReader, realPath } from '../../lib/sources/module-reader';
import { readInput } from '../../lib/sources/read-input';
import { InputError } from '../../lib/terraform/input-error';
import { groupBy } from '../../lib/terraform/collections';
import { parseHcl } from '../../lib/terraform/syntax/hcl';
import { asReference } from '../../lib/terraform/syntax/references';
import { SourceFile } from '../../lib/terraform/syntax/source-file';
import { reportOn } from './check';
import { type EdgeLabel, pathOf, sitesIn } from './labels';
import { addressesOf } from './precision';

type Edge = EdgeLabel['edge'];

/** The file that has an edge, with its text as it is and without the edge. */
interface Removal {
  readonly path: string;
  readonly text: string;
  readonly without: string;
}

export interface Miss extends EdgeLabel {
  /** A new note names one of its ends. */
  readonly isNoted: boolean;
}

/** Removes each edge in turn from a copy, and returns those whose removal raises no new error or warning. */
export function missedEdges(estates: string, edges: readonly EdgeLabel[]): Miss[] {
  const copy = mkdtempSync(join(tmpdir(), 'safe-order-accuracy-'));
  try {
    return [...groupBy(edges, ({ repo }) => repo)].flatMap(([repo, own]) => {
      const root = { repo, folder: '.' };
      cpSync(pathOf(estates, root), pathOf(copy, root), { recursive: true });
      const reader = new ModuleReader();
      const folders = sitesIn(copy)
        .filter((site) => site.repo === repo)
        .map((site) => pathOf(copy, site))
        .map((path) => {
          const stacks = unlessInvalid(() => readInput(path, { reader }).stacks) ?? [];
          const read = stacks.flatMap(({ files }) => files);
          return { path, files: new Set(read.map(({ source }) => realPath(source.path))) };
        });

      return own.flatMap((label) => {
        const home = pathOf(copy, label);
        const removal = unlessInvalid(() => removalOf(home, label.edge));
        if (!removal) return { ...label, isNoted: false };
        const users = folders.filter(({ files }) => files.has(realPath(removal.path)));
        const paths = [...new Set([home, ...users.map(({ path }) => path)])];
        let isNoted = false;
        for (const path of paths) {
          const reaction = reactionTo(removal, label.edge, path);
          if (reaction === 'finding') return [];
          isNoted ||= reaction === 'note';
        }
        return { ...label, isNoted };
      });
    });
  } finally {
    rmSync(copy, { recursive: true });
  }
}

function reactionTo({ path, text, without }: Removal, edge: Edge, folder: string) {
  const before = reportOn(folder);
  writeFileSync(path, without);
  const after = reportOn(folder);
  writeFileSync(path, text);
  if (before instanceof Error || after instanceof Error) return undefined;

  const keyOf = ({ rule, resources, message }: PlacedFinding) => String([rule, resources, message]);
  const known = new Set(before.alarms.map(keyOf));
  const isAnEnd = (address: string) => isAt(address, edge.from) || isAt(address, edge.dependsOn);
  if (after.alarms.some((alarm) => !known.has(keyOf(alarm)) && addressesOf(alarm).some(isAnEnd)))
    return 'finding';

  const noted = new Set(before.notes.map(withoutLines));
  const added = after.notes.filter((note) => !noted.has(withoutLines(note)));
  return added.flatMap(wordsIn).some(isAnEnd) ? 'note' : undefined;
}

/** The removal moves the lines below it. */
const withoutLines = (note: string) => note.replace(/:\d+/g, '');

const wordsIn = (note: string) => note.replace(/\[.*?\]/g, '').split(/[\s,]+/);

/** Whether an address is that of a block, or lies within that module, under any caller. */
function isAt(address: string, block: string): boolean {
  return `.${address}.`.includes(`.${block}.`);
}

function unlessInvalid<T>(read: () => T): T | undefined {
  try {
    return read();
  } catch (error) {
    if (error instanceof InputError) return undefined;
    throw error;
  }
}

function removalOf(folder: string, { from, dependsOn }: Edge): Removal {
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
