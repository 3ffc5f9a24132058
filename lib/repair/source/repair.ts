import { groupBy, sortedUnique } from '../../terraform/collections';
import type { FileSyntax } from '../../terraform/syntax/tree';
import { type AdditionOptions, Additions } from './additions';
import { type Caller, Callers, type Root } from './callers';
import {
  type Dangling,
  danglingIn,
  followMove,
  isStillNeeded,
  removalOf,
  wasLink,
} from './dangling';
import type { Edit } from './edit';
import { editHcl } from './hcl-editor';
import { editJson } from './json-editor';
import { staleAnchors } from './stale-anchors';

/** The texts to read in place of files, by their real paths. */
type Texts = ReadonlyMap<string, string>;

export interface Proposed {
  readonly proposals: readonly Root[];
}

/** The source that is to be repaired. The repair itself touches no file. */
export interface Source<T> extends AdditionOptions {
  /** Reads the source and proposes its edits. */
  readonly propose: (texts: Texts) => T;
  /** The same for every way to one file: through each caller of its module, and through links. */
  readonly realPathOf: (file: FileSyntax) => string;
  /** Root modules that are not to be repaired, but use some of these files. */
  readonly otherCallers: (realPaths: readonly string[], texts: Texts) => readonly Caller[];
  /** All the files of a file's module. Absent if some may be unseen, so that what is not declared need not be gone. */
  readonly filesOfModule?: (file: FileSyntax) => readonly FileSyntax[];
}

export interface Change {
  readonly realPath: string;
  /** The file as it was. */
  readonly file: FileSyntax;
  readonly text: string;
}

export interface Repair<T> {
  readonly changes: readonly Change[];
  readonly edits: readonly Edit[];
  /** The source as it will be. */
  readonly left: T;
  /** Why some of the proposed edits are not written. */
  readonly obstacles: readonly string[];
  /** The files that need an edit and may not have one. */
  readonly refused: readonly FileSyntax[];
}

/** Two passes are usual: one that adds, and one that finds nothing. */
const MAX_PASSES = 12;

/** Edits the source in memory and reads it again, until nothing more can be written. */
export function repair<T extends Proposed>(source: Source<T>): Repair<T> {
  const changes = new Map<string, Change>();
  const passes = new Passes(source);
  let made: Edit[] = [];

  for (let pass = 0; pass < MAX_PASSES; pass++) {
    const texts = new Map([...changes].map(([path, { text }]) => [path, text]));
    const left = source.propose(texts);
    const { edits, obstacles } = passes.next(left.proposals, texts);
    const own = edits.filter(({ file }) => source.mayEdit(file));
    if (own.length === 0) {
      const changed = [...changes.values()].filter(({ file, text }) => text !== file.source.text);
      const refused = [...new Set(edits.map(({ file }) => file))];
      return { changes: changed, edits: made, left, obstacles, refused };
    }

    for (const [realPath, ofFile] of groupBy(own, ({ file }) => source.realPathOf(file))) {
      const [{ file }] = ofFile as [Edit];
      const text = (file.language === 'hcl' ? editHcl : editJson)(file, ofFile);
      changes.set(realPath, { realPath, file: changes.get(realPath)?.file ?? file, text });
    }
    made = made.concat(own);
  }
  throw new Error(`The repair did not settle in ${MAX_PASSES} passes.`);
}

interface Pass {
  readonly edits: readonly Edit[];
  readonly obstacles: readonly string[];
}

class Passes<T> {
  /** The dangling entries that were links in a queue. The anchor that shows this is updated before they go. */
  private readonly links = new Set<string>();

  constructor(private readonly source: Source<T>) {}

  next(roots: readonly Root[], texts: Texts): Pass {
    const { realPathOf, otherCallers } = this.source;
    const own = roots.map(({ estate }) => estate);
    // Looking for other callers costs far more than an edit, so it waits until there is one.
    const alone = this.among(roots, new Callers(own, realPathOf));
    const paths = sortedUnique(alone.edits.map(({ file }) => realPathOf(file)));
    const others = paths.length > 0 ? otherCallers(paths, texts) : [];
    return others.length > 0
      ? this.among(roots, new Callers([...own, ...others], realPathOf))
      : alone;
  }

  /** The first kind of edit that can be made. Old links go last, since they show where the new ones belong. */
  private among(roots: readonly Root[], callers: Callers): Pass {
    const { addsAnchors, mayEdit, filesOfModule } = this.source;
    const dangling = filesOfModule ? danglingIn(roots, callers) : [];
    for (const entry of dangling.filter(wasLink)) this.links.add(entry.id);
    const isSpent = (entry: Dangling) => this.links.has(entry.id) && !isStillNeeded(entry);

    const moves = dangling.flatMap(
      (entry) => followMove(entry, filesOfModule?.(entry.site.file) ?? [], callers) ?? [],
    );
    const additions = new Additions(roots, callers, this.source);
    const kinds: (readonly Edit[])[] = [
      moves.filter(({ kind }) => kind === 'moved-edge'),
      moves.filter(({ kind }) => kind !== 'moved-edge'),
      staleAnchors(roots, callers, {
        removesEmpty: addsAnchors && !!filesOfModule,
        addsAnchors,
        mayEdit,
      }),
      additions.all(),
      dangling.filter(isSpent).map(removalOf),
    ];
    return {
      edits: kinds.find((edits) => edits.some(({ file }) => mayEdit(file))) ?? kinds.flat(),
      obstacles: [...additions.obstacles, ...dangling.map(noteOn)],
    };
  }
}

function noteOn({ site, entry, to }: Dangling): string {
  return `${site.file.source.at(entry.start)}: ${to} is not declared. Correct the name, or delete the entry if you deleted its target.`;
}
