import type { Catalogue } from '../../hazards/catalogue';
import { hazardOf } from '../../hazards/compile';
import type { ApplyLog } from './apply-log';
import { type Circumstances, circumstancesIn, showsStart } from './circumstances';
import { diagnose, type Diagnosis } from './diagnosis';
import { type Guess, guessAt } from './guess';
import { typeOf } from './related';
import { symptomOf } from './symptoms';

/** All that can be said of one failure. */
export interface Explanation extends Circumstances, Diagnosis {
  readonly guess?: Guess;
  /** The error names no lasting cause, and the log shows nothing of what ran beside it. */
  readonly isMute: boolean;
  /** The error names a cause that neither order nor time cures. */
  readonly lasts: boolean;
}

export function explanationsOf(log: ApplyLog, catalogue: Catalogue): Explanation[] {
  return circumstancesIn(log).map((each) => {
    const lasts = symptomOf(each.failure.message) === 'lasting';
    const isMute = !lasts && !showsStart(each.change);
    return { ...each, ...diagnose(each.failure, catalogue), guess: guessAt(each), lasts, isMute };
  });
}

/** A rule's remedy is beside the point if the order was right, or the log points to other resources. */
export function overrulesRemedy({ rules, guess }: Explanation): boolean {
  if (!guess || guess.isOpen || guess.others.length === 0) return false;
  if (guess.cause === 'lag' || guess.cause === 'delete-lag') return true;
  const types = rules.flatMap((rule) => hazardOf(rule).types);
  return (
    guess.cause === 'deleted-too-early' &&
    !guess.others.some((other) => types.includes(typeOf(other)))
  );
}
