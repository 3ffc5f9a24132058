import type { Contender } from './contenders';
import type { Case } from './run';
import { everyChange, randomSequences, resumed, withCluster } from './scenarios';
import type { Scenario } from './scenarios';
import { endpoints, moduleEndpoints, pools } from './subjects';
import type { Subject } from './subjects';

export interface Suite {
  readonly title: string;
  readonly cases: readonly Case[];
  /** @default library */
  readonly tested?: Contender;
  /** Lesser orders that must go wrong on the same cases. */
  readonly controls?: readonly Contender[];
}

export const casesOf = (subject: Subject, scenarios: readonly Scenario[]): Case[] =>
  scenarios.map((scenario) => ({ subject, scenario }));

const sequences = { seed: 20, count: 40, length: 9 };
const resumedChanges = (mix: string) =>
  everyChange(mix, '+-!').flatMap((change) => [0, 1, 2].map((write) => resumed(change, write)));

export const SUITES: readonly Suite[] = [
  {
    title: 'endpoints: every change',
    cases: casesOf(endpoints, [...everyChange(''), withCluster('abc', '')]),
    controls: ['sorted chain'],
  },
  {
    title: 'endpoints: random sequences',
    cases: casesOf(endpoints, randomSequences('', sequences)),
    controls: ['sorted chain'],
  },
  { title: 'endpoints: resumed after a failure', cases: casesOf(endpoints, resumedChanges('')) },
  {
    title: 'create-first pools: every change',
    cases: casesOf(pools, [...everyChange('abc'), withCluster('abc', 'abc')]),
    controls: ['no end anchor', 'sorted chain'],
  },
  {
    title: 'create-first pools: random sequences',
    cases: casesOf(pools, randomSequences('abcde', sequences)),
  },
  {
    title: 'create-first pools: resumed after a failure',
    cases: casesOf(pools, resumedChanges('abc')),
  },
  { title: 'mixed pools: every change', cases: casesOf(pools, everyChange('b')) },
  {
    title: 'mixed pools: switching the setting',
    cases: casesOf(
      pools,
      ['', 'b', 'abc'].flatMap((mix) => everyChange(mix, '_=s')),
    ),
  },
  {
    title: 'mixed pools: random sequences',
    cases: casesOf(pools, randomSequences('bd', sequences)),
  },
  {
    title: 'module instances: every change',
    cases: casesOf(moduleEndpoints, everyChange('')),
    tested: 'gate',
    controls: ['plain engine'],
  },
  {
    title: 'module instances: random sequences, and resumed',
    cases: casesOf(moduleEndpoints, [...randomSequences('', sequences), ...resumedChanges('')]),
    tested: 'gate',
  },
  {
    title: 'create-first pools: resumed, where edges overlap',
    cases: casesOf(pools, resumedChanges('abc')),
    tested: 'gate',
    controls: ['plain engine'],
  },
];
