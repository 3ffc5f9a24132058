import fc from 'fast-check';
import { command } from './command';
import { flux } from './flux';
import { kusto } from './kusto';
import { maas } from './maas';
import { pools } from './pools';
import { ranges } from './ranges';
import type { Subject } from './subject';

/** A new construct gets a file beside this one, and an entry here. */
export const SUBJECTS = [pools, ranges, kusto, flux, command, maas] as readonly Subject[];

/** A program, and the edits that are made to it one apply at a time. */
export interface Walk {
  readonly subject: Subject;
  readonly start: string;
  readonly edits: readonly string[];
}

/** Each edit once, from each start. */
export function singleEdits(subject: Subject): Walk[] {
  return Object.keys(subject.starts).flatMap((start) =>
    Object.keys(subject.edits).map((edit) => ({ subject, start, edits: [edit] })),
  );
}

export function randomWalks(subject: Subject, seed: number, count: number, length: number): Walk[] {
  const edit = fc.constantFrom(...Object.keys(subject.edits));
  const walk = fc.record({
    start: fc.constantFrom(...Object.keys(subject.starts)),
    edits: fc.array(edit, { minLength: length, maxLength: length }),
  });
  return fc.sample(fc.noBias(walk), { seed, numRuns: count }).map((each) => ({ ...each, subject }));
}
