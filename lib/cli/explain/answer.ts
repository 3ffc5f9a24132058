// Sorts a log's failures into those with a rule, those with a guess, and the rest.
import { type ApplyLog, nameInLog } from '../../analysis/failures/apply-log';
import { type Circumstances, circumstancesIn } from '../../analysis/failures/circumstances';
import { type Guess, guessAt, typeOf } from '../../analysis/failures/guess';
import { hiddenQueues } from '../../analysis/failures/hidden-queues';
import { listed } from '../../analysis/findings';
import { groupBy } from '../../terraform/collections';
import { typesOf } from '../catalogue';
import { describeDiagnosis, describeGuess, describeUnknown } from './describe';
import { diagnose, type Diagnosis, rulesWithSlowLock } from './diagnosis';
import { adviceFor } from './guesses';

export interface Answer {
  readonly sections: readonly string[];
  /** There are errors, and no rule for any of them. */
  readonly isAtALoss?: boolean;
  readonly hasGuess?: boolean;
}

interface Case extends Circumstances, Diagnosis {
  readonly guess?: Guess;
}

export function explainFailures(log: ApplyLog, columns?: number): Answer {
  const cases = circumstancesIn(log).map((each): Case => ({
    ...each,
    ...diagnose(each.failure),
    guess: guessAt(each),
  }));
  const known = groupBy(
    cases.filter(({ rules }) => rules.length > 0),
    (each) => String([each.isTelling, overrulesRemedy(each), ...each.rules.map(({ id }) => id)]),
  );
  const rest = cases.filter(({ rules }) => rules.length === 0);
  const guessed = byCause(rest);
  const unknown = rest.filter(
    ({ guess, failure }) => !guess && (!failure.isCut || cases.length === 1),
  );

  const sections = [
    ...[...known.values()].flatMap((alike) => describeKnown(alike, columns)),
    ...guessed.map(([cause, alike]) =>
      describeGuess(adviceFor(cause, alike), failuresOf(alike), columns),
    ),
    ...(unknown.length > 0 ? [describeUnknown(failuresOf(unknown), columns)] : []),
  ];
  return { sections, isAtALoss: known.size === 0, hasGuess: guessed.length > 0 };
}

/** A lock inside the provider gives no error until a timeout runs out, but it shows in the times. */
export function explainQueues({ changes }: ApplyLog, columns?: number): string[] {
  return hiddenQueues(changes).flatMap(({ type, members, minutes }) => {
    const seen = `${listed(members.map(nameInLog))} started together, and ended one by one after ${listed(minutes.map(String))} minutes.`;
    const diagnosis = { rules: rulesWithSlowLock(type), isTelling: true };
    return describeDiagnosis(diagnosis, [], { seen }, columns);
  });
}

function describeKnown(alike: readonly Case[], columns?: number): string[] {
  const [first] = alike;
  if (!first) return [];
  const [guess] = byCause(alike.filter((each) => each.guess?.others.length));
  const advice = guess && adviceFor(...guess);
  const fromLog = overrulesRemedy(first) ? advice : { seen: advice?.seen };
  return describeDiagnosis(first, failuresOf(alike), fromLog ?? {}, columns);
}

/** A rule's remedy is beside the point if the order was right, or the log points to other resources. */
function overrulesRemedy({ rules, guess }: Case): boolean {
  if (!guess || guess.others.length === 0) return false;
  if (guess.cause === 'lag' || guess.cause === 'delete-lag') return true;
  const types = rules.flatMap(typesOf);
  return (
    guess.cause === 'deleted-too-early' &&
    !guess.others.some((other) => types.includes(typeOf(other)))
  );
}

function byCause(cases: readonly Case[]) {
  const guessed = cases.flatMap((each) => (each.guess ? [{ ...each, ...each.guess }] : []));
  return [...groupBy(guessed, ({ cause }) => cause)];
}

function failuresOf(cases: readonly Circumstances[]) {
  return cases.map(({ failure }) => failure);
}
