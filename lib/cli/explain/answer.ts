// Prints a log's failures in three parts: those with a rule, those with a guess, and the rest.
import { type ApplyLog, nameInLog } from '../../analysis/failures/apply-log';
import { rulesWithSlowLock } from '../../analysis/failures/diagnosis';
import { hiddenQueues } from '../../analysis/failures/hidden-queues';
import {
  overrulesRemedy,
  type Explanation,
  explanationsOf,
} from '../../analysis/failures/explanations';
import { listed } from '../../analysis/findings';
import type { Catalogue } from '../../hazards/catalogue';
import { groupBy } from '../../terraform/collections';
import { describeDiagnosis, describeGuess, describeUnjudged, describeUnknown } from './describe';
import { adviceFor } from './guesses';

export interface Answer {
  readonly sections: readonly string[];
  /** There are errors, and no rule for any of them. */
  readonly isAtALoss?: boolean;
  readonly hasGuess?: boolean;
}

/** The rules that hold here, and the width to print in. */
export interface Context {
  readonly catalogue: Catalogue;
  readonly columns?: number;
}

export function explainFailures(log: ApplyLog, { catalogue, columns }: Context): Answer {
  const cases = explanationsOf(log, catalogue);
  const known = groupBy(
    cases.filter(({ rules }) => rules.length > 0),
    (each) => String([each.isTelling, overrulesRemedy(each), ...each.rules.map(({ id }) => id)]),
  );
  const rest = cases.filter(({ rules }) => rules.length === 0);
  const guessed = byCause(rest);
  const unknown = rest.filter(
    ({ guess, failure }) => !guess && (!failure.isCut || cases.length === 1),
  );

  const unjudged = unknown.filter(({ isMute }) => isMute);
  const noRace = unknown.filter(({ isMute }) => !isMute);
  const mayPass = noRace.some(({ lasts }) => !lasts);

  const sections = [
    ...[...known.values()].flatMap((alike) => describeKnown(alike, columns)),
    ...guessed.map((alike) => describeGuess(adviceFor(alike), failuresOf(alike), columns)),
    ...(unjudged.length > 0 ? [describeUnjudged(failuresOf(unjudged), columns)] : []),
    ...(noRace.length > 0 ? [describeUnknown(failuresOf(noRace), mayPass, columns)] : []),
  ];
  return { sections, isAtALoss: known.size === 0, hasGuess: guessed.length > 0 };
}

/** A lock inside the provider gives no error until a timeout runs out, but it shows in the times. */
export function explainQueues({ changes }: ApplyLog, { catalogue, columns }: Context): string[] {
  return hiddenQueues(changes).flatMap(({ type, members, minutes }) => {
    const seen = `${listed(members.map(nameInLog))} started together, and ended one by one after ${listed(minutes.map(String))} minutes.`;
    const diagnosis = { rules: rulesWithSlowLock(type, catalogue), isTelling: true };
    return describeDiagnosis(diagnosis, [], { seen }, columns);
  });
}

function describeKnown(alike: readonly Explanation[], columns?: number): string[] {
  const [first] = alike;
  if (!first) return [];
  const [guess] = byCause(alike.filter((each) => each.guess?.others.length && !each.guess.isOpen));
  const advice = guess && adviceFor(guess);
  const fromLog = overrulesRemedy(first) ? advice : { seen: advice?.seen };
  return describeDiagnosis(first, failuresOf(alike), fromLog ?? {}, columns);
}

function byCause(cases: readonly Explanation[]) {
  const guessed = cases.flatMap((each) => (each.guess ? [{ ...each, ...each.guess }] : []));
  return [...groupBy(guessed, ({ cause, isOpen = false }) => `${cause} ${isOpen}`).values()];
}

function failuresOf(cases: readonly Explanation[]) {
  return cases.map(({ failure }) => failure);
}
