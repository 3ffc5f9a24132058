// Faults at random calls of a gated apply, each followed by an apply that must converge.
import { rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import fc from 'fast-check';
import type { EngineName, Workspace } from '../support';
import { BUSY, keysOf, LabelService, labelsIn } from '../support/gate/labels';
import { labelWorkspace, recorded, TAKE_TURNS } from '../support/gate/labels';
import { nothingLeftOf, Running, until } from '../support/gate/running';

const SIGNALS = {
  interrupt: ['gate', 'SIGINT'],
  'terminated group': ['group', 'SIGTERM'],
  'killed gate': ['gate', 'SIGKILL'],
  'killed group': ['group', 'SIGKILL'],
  'killed engine': ['engine', 'SIGKILL'],
  'killed provider': ['provider', 'SIGKILL'],
} as const;
export const FAULT_NAMES = [
  ...(Object.keys(SIGNALS) as (keyof typeof SIGNALS)[]),
  'other writer' as const,
];

const PROJECTS = ['a', 'b', 'c'];
const ALL = keysOf(PROJECTS, 6);
/** Each step removes three labels from every project and adds three: 27 calls or more. */
const STEPS = [0, 1].map((half) => ALL.filter((_, index) => index % 2 === half));
const CALLS = 27;

export interface FaultOptions {
  readonly engine?: EngineName;
  readonly seed: number;
  /** Each round has every fault once. */
  readonly rounds: number;
}

interface Fault {
  readonly name: (typeof FAULT_NAMES)[number];
  /** It strikes so many milliseconds into this call to the service. */
  readonly call: number;
  readonly delay: number;
}

/** Returns what went wrong. */
export async function runFaults({ engine, seed, rounds }: FaultOptions): Promise<string[]> {
  const moment = fc.noBias(fc.record({ call: fc.nat(CALLS - 1), delay: fc.nat(60) }));
  const faults = fc
    .sample(moment, { seed, numRuns: rounds * FAULT_NAMES.length })
    .map((at, index): Fault => ({ ...at, name: FAULT_NAMES[index % FAULT_NAMES.length] }));

  const service = await LabelService.start();
  const settings = { rules: [{ ...TAKE_TURNS, retryOn: [BUSY] }] };
  const workspace = await labelWorkspace(service, { engine, keys: STEPS[1], settings });
  try {
    await workspace.apply();
    const problems: string[] = [];
    for (const [index, fault] of faults.entries()) {
      const found = await survive(fault, STEPS[index % 2], service, workspace);
      problems.push(...found.map((problem) => `${JSON.stringify(fault)}: ${problem}`));
    }
    return problems;
  } finally {
    service.close();
    await workspace.dispose();
  }
}

async function survive(
  fault: Fault,
  wanted: readonly string[],
  service: LabelService,
  workspace: Workspace,
): Promise<string[]> {
  const before = recorded(workspace);
  writeFileSync(join(workspace.dir, 'main.tf'), labelsIn(service, wanted));
  const code = await applyWith(fault, service, workspace);
  await nothingLeftOf(workspace);
  await until(() => service.requests.every(({ end }) => end < Infinity));

  const problems: string[] = [];
  if (fault.name === 'other writer' && code !== 0) problems.push('the apply failed');
  if (fault.name !== 'other writer' && service.refused.length > 0)
    problems.push('writes overlapped');

  // The plain engine too loses the calls that are open, and whatever it had not stored when killed.
  const open = PROJECTS.flatMap(
    (name) => service.writes.findLast(({ project }) => project === name) ?? [],
  );
  const mayBeLost = (key: string) =>
    fault.name === 'killed engine' ||
    (code !== 0 && open.some(({ project, name }) => key === `${project}/${name}`));
  const after = recorded(workspace);
  for (const key of [...service.labels.keys()].filter((label) => !after.includes(label))) {
    if (!mayBeLost(key) || (before.includes(key) && after.length > 0)) problems.push(`lost ${key}`);
    service.labels.delete(key);
  }

  if (after.length === 0) rmSync(workspace.stateFile);
  const next = await workspace.tryApply();
  const results = [recorded(workspace), [...service.labels.keys()].sort()];
  if (next.code !== 0 || results.some((keys) => keys.join() !== wanted.join()))
    problems.push(`the next apply did not converge: ${next.stderr}`);
  return problems;
}

async function applyWith(
  { name, call, delay }: Fault,
  service: LabelService,
  workspace: Workspace,
) {
  const { handle } = service;
  const run = new Running(workspace, ['apply', '-auto-approve']);
  let busyUntil = 0;
  const strike = () => {
    if (name === 'other writer') busyUntil = performance.now() + 1_000;
    else run.signal(...(SIGNALS[name] as Parameters<Running['signal']>));
  };
  let struck: Promise<void> | undefined;
  service.requests.length = 0;
  service.handle = ({ method }) => {
    if (service.requests.length > call) struck ??= sleep(delay).then(strike);
    if (method === 'GET') return undefined;
    return performance.now() < busyUntil ? BUSY : sleep(40);
  };
  const { code } = await run.ended;
  if (!struck) throw new Error(`The apply ended before its fault:\n${run.output}`);
  await struck;
  service.handle = handle;
  return code;
}
