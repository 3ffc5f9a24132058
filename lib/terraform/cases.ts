// When something exists whose `count`, `for_each` or `enabled` turns on tests that are not known.
import { subjectOf } from './symbols';

/** How each of some tests comes out. */
export type Case = ReadonlyMap<string, boolean>;
/** It exists in any one of these, and so never if there is none. */
export type Cases = readonly Case[];
export type Outcome = readonly [test: string, outcome: boolean];

export const ALWAYS: Cases = [new Map()];
const MAX_CASES = 64;

/** True for `p` and `!p`, and for `x == "a"` and `x == "b"`. */
export function contradict([test, is]: Outcome, [otherTest, otherIs]: Outcome): boolean {
  return test === otherTest
    ? is !== otherIs
    : is && otherIs && subjectOf(test) === subjectOf(otherTest);
}

export function agree(one: Case, other: Case): boolean {
  const others = [...other];
  return [...one].every((own) => !others.some((theirs) => contradict(own, theirs)));
}

/** The cases in which both hold. Past a limit, the second is taken to hold always. */
export function both(first: Cases, second: Cases): Cases {
  if (first.length * second.length > MAX_CASES) return first;
  return first.flatMap((one) =>
    second.filter((other) => agree(one, other)).map((other) => new Map([...one, ...other])),
  );
}

export function onlyIf(test: string, outcome: boolean, cases: Cases = ALWAYS): Cases {
  return both([new Map([[test, outcome]])], cases);
}

/** One way in which all tests come out, settled as things are let into it. */
export class World {
  private readonly outcomes = new Map<string, boolean>();
  /** By subject, the one test of it that is true. */
  private readonly truths = new Map<string, string>();

  constructor(seed: Case = new Map()) {
    this.admits([seed]);
  }

  /** Takes on the first of the cases that agrees with all before. */
  admits(cases: Cases = ALWAYS): boolean {
    const fits = ([test, is]: Outcome) =>
      (this.outcomes.get(test) ?? is) === is &&
      (!is || (this.truths.get(subjectOf(test)) ?? test) === test);
    const taken = cases.find((each) => [...each].every(fits));
    for (const [test, is] of taken ?? []) {
      this.outcomes.set(test, is);
      if (is) this.truths.set(subjectOf(test), test);
    }
    return taken !== undefined;
  }
}
