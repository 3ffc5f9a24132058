// Takes queues through every small change and through long random ones, under both engines.
// Arguments narrow the run to the rows that contain them: `npm run soak -- endpoints tofu`.
import { RELEASES } from '../promises/upgrade-site';
import { ENGINE_NAMES } from '../support';
import { FAULT_NAMES, runFaults } from './faults';
import { soakEdits } from './law/main';
import { isKnownLimit } from './limits';
import { runCases } from './run';
import type { Case, RunOptions } from './run';
import { SUITES } from './suites';
import { withOwnTokens } from './tokens';
import { runEditedUpgrades, runUpgrade } from './upgrades';
import { FAULTS } from './trial';
import type { Verdict } from './trial';

/** More clusters in one apply would keep two cores too busy for overlaps to show. */
const BATCH = 56;
const DURATION = 600;
const FAULT_ROUNDS = 6;

async function verdictsOf(cases: readonly Case[], options: RunOptions): Promise<Verdict[]> {
  const verdicts: Verdict[] = [];
  for (let start = 0; start < cases.length; start += BATCH) {
    const batch = cases.slice(start, start + BATCH);
    verdicts.push(...(await withOwnTokens(() => runCases(batch, options))).flat());
  }
  return verdicts;
}

async function soakFaults(words: readonly string[]): Promise<void> {
  for (const engine of ENGINE_NAMES) {
    const row = `faults at random calls | ${engine} | gate`;
    if (!words.every((word) => row.includes(word))) continue;
    const problems = await runFaults({ engine, seed: 11, rounds: FAULT_ROUNDS });
    console.log(
      `${row} | ${FAULT_ROUNDS * FAULT_NAMES.length} faults | ${problems.length} problems`,
    );
    problems.forEach(fail);
  }
}

async function soakUpgrades(words: readonly string[]): Promise<void> {
  for (const release of RELEASES) {
    for (const engine of ENGINE_NAMES) {
      for (const [kind, run] of Object.entries({ alone: runUpgrade, edited: runEditedUpgrades })) {
        const row = `upgrade from ${release} | ${kind} | ${engine}`;
        if (!words.every((word) => row.includes(word))) continue;
        const problems = await run(release, engine);
        console.log(`${row} | ${problems.length} problems`);
        problems.forEach(fail);
      }
    }
  }
}

async function main(words: readonly string[]): Promise<void> {
  await soakFaults(words);
  await soakUpgrades(words);
  (await soakEdits((row) => words.every((word) => row.includes(word)))).forEach(fail);
  for (const { title, cases, tested = 'library', controls = [] } of SUITES) {
    for (const engine of ENGINE_NAMES) {
      for (const contender of [tested, ...controls]) {
        const row = `${title} | ${engine} | ${contender}`;
        if (!words.every((word) => row.includes(word))) continue;

        const verdicts = await verdictsOf(cases, { engine, contender, duration: DURATION });
        const faulty = verdicts.filter(({ faults }) => faults.length > 0);
        const counts = FAULTS.flatMap((fault) => {
          const { length } = faulty.filter(({ faults }) => faults.includes(fault));
          return length > 0 ? [`${length} ${fault}`] : [];
        });
        const changes = verdicts.filter(({ index }) => index > 0).length;
        console.log(`${row} | ${changes} later changes | ${counts.join(', ') || 'no fault'}`);

        if (contender !== tested) {
          if (faulty.length === 0) fail('The control went unpunished, so this row proves nothing.');
        } else {
          for (const verdict of faulty) {
            const message = `${verdict.faults.join(', ')}: ${verdict.story}`;
            if (tested === 'library' && isKnownLimit(verdict))
              console.log(`  known limit, ${message}`);
            else fail(message);
          }
        }
      }
    }
  }
}

function fail(message: string): void {
  console.log(`  FAILED ${message}`);
  process.exitCode = 1;
}

void main(process.argv.slice(2));
