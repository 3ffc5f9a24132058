// Applies one random estate with the plain engine and through the gate, and compares the two.
import { readFileSync, rmSync } from 'node:fs';
import { isDeepStrictEqual } from 'node:util';
import fc from 'fast-check';
import type { EngineName } from '../../terraform/toolchain';
import { Items, itemsBlock } from '../items';
import { Running } from '../running';
import { FEATURES } from './features';
import type { Draft } from './features';

export interface Trial {
  readonly seed: number;
  readonly engine?: EngineName;
  /** @default each with a chance of one half */
  readonly features?: readonly string[];
  /** How the apply is cut short, part of the way through. */
  readonly cut?: 'two interrupts' | 'kill';
}

/** What is compared with the plain engine: the gate, or in a control something known to be wrong. */
export type Contender = (items: Items) => { readonly args?: readonly string[] };

const plainEngine: Contender = ({ workspace }) => {
  workspace.gated = false;
  return {};
};

/** Returns the ways in which the contender was worse than the plain engine. */
export async function runTrial(trial: Trial, contender: Contender = () => ({})): Promise<string[]> {
  const plain = await applied(trial, plainEngine);
  const tried = await applied(trial, contender);
  const strangers = tried.stored.filter((entry) => !plain.converged.includes(entry));
  const problems = [
    strangers.length > 0 && `it wrote what the plain engine does not: ${strangers.join(' ')}`,
    tried.code === 0 &&
      !(plain.converges && isDeepStrictEqual(tried.stored, plain.converged)) &&
      'it reported success with work undone',
    tried.code !== 0 &&
      plain.code === 0 &&
      !trial.cut &&
      'it failed where the plain engine does not',
    tried.peak > tried.parallelism &&
      `${tried.peak} ran at once, with -parallelism=${tried.parallelism}`,
    // A cut loses what was in the engine's slots.
    tried.unrecorded > (trial.cut ? tried.parallelism : plain.unrecorded) &&
      `${tried.unrecorded} items are missing from the state`,
  ];
  return problems.flatMap((problem) =>
    problem ? `${problem} (${tried.features.join(', ')})\n${tried.output}` : [],
  );
}

async function applied({ seed, engine, cut, features: given }: Trial, contender: Contender) {
  const numbers = fc.sample(fc.noBias(fc.nat()), { seed, numRuns: 100 });
  const between = (least: number, most: number) =>
    least + (Number(numbers.pop()) % (most - least + 1));
  const features = given ?? Object.keys(FEATURES).filter(() => between(0, 1));
  const parallelism = between(2, 5);
  const items = await Items.start({ engine, env: { ACCOUNT: 'default' } });
  const { workspace } = items;
  try {
    const draft: Draft = { items, between, blocks: [], files: {}, rules: [], behaviours: [] };
    draft.blocks.push(
      itemsBlock('plain', cut ? 120 : between(4, 12), 'parent = "own${count.index}"'),
    );
    for (const name of features) FEATURES[name](draft);
    const { blocks, files, rules, behaviours, wrapper, usesSavedPlan } = draft;
    await items.declare({ ...files, 'main.tf': blocks.join('\n'), 'safe-order.json': { rules } });
    if (wrapper) items.wrapEngine(wrapper);
    const { args = [] } = contender(items);

    if (draft.earlier) await workspace.apply({ parallelism, args: [...args, ...draft.earlier] });
    if (usesSavedPlan) await workspace.run(['plan', '-out=saved']);
    const approval = usesSavedPlan ? 'saved' : '-auto-approve';
    const run = new Running(workspace, ['apply', `-parallelism=${parallelism}`, ...args, approval]);
    const cutAt = between(60, 90);
    let cutting: Promise<void> | undefined;
    items.onCall = async (call) => {
      if (cut && items.writes.length === cutAt) cutting ??= cutShort(run, cut);
      for (const behaviour of behaviours) await behaviour(call);
    };
    const { code } = await run.ended;
    await cutting;
    const snapshot = () => Array.from(items.stored, (entry) => entry.join('=')).sort();
    // Either engine may be cut off while it rewrites its state, which says nothing about the gate.
    const isTorn = cut && !readFileSync(workspace.stateFile, 'utf8').endsWith('}\n');
    const unrecorded = draft.hasOtherStates || isTorn ? 0 : items.unrecorded.length;
    const first = {
      code,
      stored: snapshot(),
      peak: items.peak,
      unrecorded,
      output: run.output.slice(-1500),
    };

    // The yardstick is what the plain engine comes to if it is simply run again.
    const isAgain = contender === plainEngine && code !== 0;
    if (isTorn) rmSync(workspace.stateFile);
    const again = isAgain ? await workspace.tryApply({ args: ['-lock=false'] }) : { code };
    return {
      ...first,
      converged: snapshot(),
      converges: again.code === 0,
      features,
      parallelism,
    };
  } finally {
    await items.close();
  }
}

async function cutShort(run: Running, cut: Trial['cut']): Promise<void> {
  run.signal('engine', cut === 'kill' ? 'SIGKILL' : 'SIGINT');
  if (cut === 'kill') return;
  await run.printed('Interrupt received');
  run.signal('engine', 'SIGINT');
}
