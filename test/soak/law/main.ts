import { ENGINE_NAMES } from '../../support';
import { withOwnTokens } from '../tokens';
import { runWalks } from './run';
import type { Outcome } from './run';
import { randomWalks, singleEdits, SUBJECTS } from './walks';

const BATCH = 20;
const WALKS = 20;
const EDITS_IN_A_WALK = 6;

/** Prints a row for each construct, engine and kind of walk that `isWanted`, and returns the faults. */
export async function soakEdits(isWanted: (row: string) => boolean): Promise<string[]> {
  const seed = Number(process.env.SAFE_ORDER_SEED ?? 1);
  const problems: string[] = [];
  for (const subject of SUBJECTS) {
    const kinds = {
      'every edit': singleEdits(subject),
      'random edits': randomWalks(subject, seed, WALKS, EDITS_IN_A_WALK),
    };
    for (const [kind, walks] of Object.entries(kinds)) {
      for (const engine of ENGINE_NAMES) {
        const row = `no loss | ${subject.title}: ${kind} | ${engine}`;
        if (!isWanted(row)) continue;
        const outcomes: Outcome[] = [];
        for (let start = 0; start < walks.length; start += BATCH) {
          const batch = walks.slice(start, start + BATCH);
          outcomes.push(...(await withOwnTokens(() => runWalks(batch, { engine }))));
        }
        const faulty = outcomes.filter(({ faults }) => faults.length > 0);
        const stopped = outcomes.filter(({ stop }) => stop);
        console.log(
          `${row} | ${outcomes.length} edits | ${stopped.length} stopped | ${faulty.length} faulty`,
        );
        if (kind === 'every edit')
          for (const { story } of stopped) console.log(`  stopped ${story}`);
        problems.push(...faulty.map(({ story, faults }) => `${story}: ${faults.join('; ')}`));
      }
    }
  }
  return problems;
}
