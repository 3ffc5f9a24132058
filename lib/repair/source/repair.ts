import type { Rule } from '../../hazards/rule';
import { groupBy, sortedUnique } from '../../terraform/collections';
import type { FileSyntax } from '../../terraform/syntax/tree';
import type { Texts } from '../../sources/module-reader';
import { type AdditionOptions, Additions } from './additions';
import { Callers, type Root } from './callers';
import type { Edit } from './edit';
import { editHcl } from './hcl-editor';
import { editJson } from './json-editor';
import { type RemovalOptions, removalsFor } from './removals';
import { realPathOf } from './sites';

export interface Survey {
  readonly plans: readonly Root[];
  readonly rules: readonly Rule[];
}

export interface RepairOptions<T> extends AdditionOptions, Omit<RemovalOptions, 'rules'> {
  /** Reads the source and plans it. */
  readonly survey: (texts: Texts) => T;
  /** Root modules that are not to be repaired, but use some of these files. */
  readonly bystanders?: (paths: readonly string[], texts: Texts) => readonly Root[];
}

export interface Change {
  /** The real path. */
  readonly path: string;
  /** The file as it was. */
  readonly file: FileSyntax;
  readonly text: string;
}

export interface Repair<T> {
  readonly changes: readonly Change[];
  readonly edits: readonly Edit[];
  /** The source as it will be. */
  readonly left: T;
  /** Why something that the planner wants is not written. */
  readonly obstacles: readonly string[];
  /** The files that need an edit and may not have one. */
  readonly elsewhere: readonly string[];
}

/** A pass that removes, one that adds and one that finds nothing are the most that is usual. */
const MAX_PASSES = 10;

/** Edits the source in memory and reads it again, until the planner wants nothing that can be written. */
export function repair<T extends Survey>(options: RepairOptions<T>): Repair<T> {
  const changes = new Map<string, Change>();
  let made: Edit[] = [];

  for (let pass = 0; pass < MAX_PASSES; pass++) {
    const texts = new Map([...changes].map(([path, { text }]) => [path, text]));
    const left = options.survey(texts);
    const { edits, obstacles } = nextEdits(left, texts, options);
    const own = edits.filter(({ file }) => options.mayEdit(file));
    if (own.length === 0) {
      const changed = [...changes.values()].filter(({ file, text }) => text !== file.source.text);
      const elsewhere = sortedUnique(edits.map(({ file }) => file.source.path));
      return { changes: changed, edits: made, left, obstacles, elsewhere };
    }

    for (const [path, ofFile] of groupBy(own, ({ file }) => realPathOf(file))) {
      const [{ file }] = ofFile as [Edit];
      const text = (file.language === 'hcl' ? editHcl : editJson)(file, ofFile);
      changes.set(path, { path, file: changes.get(path)?.file ?? file, text });
    }
    made = made.concat(own);
  }
  throw new Error(`The repair did not settle in ${MAX_PASSES} passes.`);
}

function nextEdits<T>({ plans: roots, rules }: Survey, texts: Texts, options: RepairOptions<T>) {
  const among = (all: readonly Root[]): { edits: Edit[]; obstacles: string[] } => {
    const callers = new Callers(all);
    const removals = removalsFor(roots, callers, { ...options, rules });
    if (removals.some(({ file }) => options.mayEdit(file)))
      return { edits: removals, obstacles: [] };
    const additions = new Additions(roots, callers, options);
    return { edits: [...removals, ...additions.all()], obstacles: [...additions.obstacles] };
  };

  // Looking for other callers costs far more than an edit, so it waits until there is one.
  const alone = among(roots);
  const paths = sortedUnique(alone.edits.map(({ file }) => realPathOf(file)));
  const others = paths.length > 0 ? (options.bystanders?.(paths, texts) ?? []) : [];
  return others.length > 0 ? among([...roots, ...others]) : alone;
}
