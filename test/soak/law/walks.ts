// Takes constructs through edits, many at a time in one root module, and holds each to its law.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { QUICK_RETRIES, startTestbed } from '../../support';
import type { EngineName, Testbed } from '../../support';
import type { Subject } from './subject';

export interface Walk {
  readonly subject: Subject;
  readonly start: string;
  readonly edits: readonly string[];
}

export interface Outcome {
  /** For example `pools, autoscaled: vmSize, name`, of which the last is the edit in question. */
  readonly story: string;
  /** The message with which the synthesis, the plan or the apply refused the edit. */
  readonly stop?: string;
  readonly faults: readonly string[];
}

export interface WalkOptions {
  readonly engine?: EngineName;
  /** Changes the synthesized configuration, for a control. */
  readonly rewrite?: (testbed: Testbed) => void;
}

/** A stop is lawful if it is one of ours, each of which says what to do. */
const OUR_STOPS =
  /Resource (pre|post)condition failed|Stopped before any pool was deleted|^Synthesis: /;

/** Each edit once, from each start. */
export function singleEdits(subject: Subject): Walk[] {
  return Object.keys(subject.starts).flatMap((start) =>
    Object.keys(subject.edits).map((edit) => ({ subject, start, edits: [edit] })),
  );
}

export function randomWalks(subject: Subject, seed: number, count: number, length: number): Walk[] {
  const walk = fc.record({
    start: fc.constantFrom(...Object.keys(subject.starts)),
    edits: fc.array(fc.constantFrom(...Object.keys(subject.edits)), {
      minLength: length,
      maxLength: length,
    }),
  });
  return fc.sample(fc.noBias(walk), { seed, numRuns: count }).map((each) => ({ ...each, subject }));
}

export async function runWalks(
  walks: readonly Walk[],
  options: WalkOptions = {},
): Promise<Outcome[]> {
  const testbed = await startTestbed({ engine: options.engine, duration: 60, env: QUICK_RETRIES });
  try {
    return await new Walkers(walks, testbed, options).run();
  } finally {
    await testbed.close();
  }
}

class Walker {
  /** What is declared now, and what was when the last edit began. */
  code: object;
  before: object;
  stop?: string;

  constructor(
    readonly walk: Walk,
    readonly name: string,
  ) {
    this.code = this.before = walk.subject.starts[walk.start];
  }

  edit(step: number): void {
    const { subject, edits } = this.walk;
    [this.before, this.code, this.stop] = [this.code, structuredClone(this.code), undefined];
    subject.settle?.(this.code);
    subject.edits[edits[step]](this.code, step + 1);
  }
}

class Walkers {
  private readonly walkers: Walker[];
  private configuration;

  constructor(
    walks: readonly Walk[],
    private readonly testbed: Testbed,
    private readonly options: WalkOptions,
  ) {
    this.walkers = walks.map((walk, index) => new Walker(walk, `walk${index}x`));
  }

  async run(): Promise<Outcome[]> {
    const { arm, workspace } = this.testbed;
    for (const { walk, name, code } of this.walkers) walk.subject.seed?.({ name, arm }, code);
    await this.apply([]);

    const outcomes: Outcome[] = [];
    for (let step = 0; ; step++) {
      const moving = this.walkers.filter(({ walk }) => step < walk.edits.length);
      if (moving.length === 0) return outcomes;
      arm.clearHistory();
      const watches = moving.map(({ walk, name, code }) => walk.subject.watch({ name, arm }, code));
      const stopWatching = arm.intercept(async ({ method, path }, next) => {
        const reply = await next();
        const index = method === 'GET' ? -1 : moving.findIndex(({ name }) => path.includes(name));
        watches[index]?.sample?.();
        return reply;
      });
      for (const walker of moving) walker.edit(step);
      await this.apply(moving);
      stopWatching();

      const { changes } = await workspace.plan();
      const isOf = (address: string, name: string) =>
        address.includes(name) || !/walk\d+x/.test(address);
      for (const [index, { walk, name, code, stop }] of moving.entries()) {
        const pending = changes.filter(({ address }) => isOf(address, name));
        outcomes.push({
          story: `${walk.subject.title}, ${walk.start}: ${walk.edits.slice(0, step + 1).join(', ')}`,
          stop,
          faults: [
            ...watches[index].faults(code),
            ...(stop && !OUR_STOPS.test(stop) ? [`failed: ${stop}`] : []),
            ...pending.map(({ action, address }) => `a second plan would ${action} ${address}`),
          ],
        });
      }
    }
  }

  /** Takes back each edit that is refused, as its author would, until the rest have been applied. */
  private async apply(moving: readonly Walker[]): Promise<void> {
    for (let errors = await this.tryApply(); errors.length > 0; errors = await this.tryApply()) {
      const errorOf = (walker: Walker) => errors.find((error) => this.concerns(error, walker));
      const refused = moving.filter((walker) => !walker.stop && errorOf(walker));
      if (refused.length === 0) throw new Error(`No edit explains this:\n${errors.join('\n')}`);
      for (const walker of refused) [walker.stop, walker.code] = [errorOf(walker), walker.before];
    }
  }

  /** A guard of a whole cluster bears no walk's name, but its block refers to what does. */
  private concerns(error: string, { name }: Walker): boolean {
    if (/walk\d+x/.test(error)) return error.includes(name);
    const guard = /terraform_data\.([\w-]+)/.exec(error)?.[1] ?? '';
    return JSON.stringify(this.configuration.resource.terraform_data?.[guard] ?? '').includes(name);
  }

  private async tryApply(): Promise<string[]> {
    const { arm, workspace } = this.testbed;
    try {
      workspace.synth((stack) => {
        for (const { walk, name, code } of this.walkers)
          walk.subject.declare(stack, { name, arm }, code);
      });
    } catch (error) {
      return [`Synthesis: ${(error as Error).message}`];
    }
    this.options.rewrite?.(this.testbed);
    this.configuration = JSON.parse(readFileSync(join(workspace.dir, 'cdk.tf.json'), 'utf8'));
    const { code, stderr } = await workspace.tryApply();
    if (code === 0) return [];
    return stderr
      .split(/^Error: /m)
      .slice(1)
      .map((error) => error.replace(/\s+/g, ' '));
  }
}
