// Takes constructs through edits, many at a time in one root module, and holds each to its law.
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import type { TerraformStack } from 'cdktf';
import { MaasProvider } from '../../../lib';
import { MaasStandIn } from '../../e2e/maas/stand-in';
import { swapMaasTypes } from '../../e2e/maas/swap';
import { QUICK_RETRIES, startTestbed } from '../../support';
import type { EngineName, Testbed, Workspace } from '../../support';
import { servePrivateLinks } from '../../support/arm/services/private-links';
import type { Site } from './subject';
import type { Walk } from './walks';

export interface Outcome {
  /** For example `pools, lanes: vmSize, name`, of which the last is the edit in question. */
  readonly story: string;
  /** The message with which the synthesis, the plan or the apply refused the edit. */
  readonly stop?: string;
  readonly faults: readonly string[];
}

export interface WalkOptions {
  readonly engine?: EngineName;
  /** Changes each synthesized configuration, for a control. */
  readonly rewrite?: (configuration) => void;
}

/** A stop is lawful if it is one of ours, each of which says what to do. */
const OUR_STOPS =
  /^Resource (pre|post)condition failed|requested without a marker|^Synthesis: test\//;
const ANY_NAME = /walk\d+x/;

export async function runWalks(
  walks: readonly Walk[],
  options: WalkOptions = {},
): Promise<Outcome[]> {
  const maas = new MaasStandIn();
  const env = { ...QUICK_RETRIES, ...(await maas.start()) };
  const testbed = await startTestbed({ engine: options.engine, duration: 60, env });
  const { arm, workspace } = testbed;
  servePrivateLinks(arm);
  try {
    const walkers = walks.map(
      (walk, index) =>
        new Walker(walk, { name: `walk${index}x`, arm, maas, folder: workspace.root }),
    );
    const module = new RootModule(walkers, workspace, options);
    await module.apply([]);
    const outcomes: Outcome[] = [];
    for (let step = 0; ; step++) {
      const moving = walkers.filter(({ walk }) => step < walk.edits.length);
      if (moving.length === 0) return outcomes;
      outcomes.push(...(await takeStep(step, moving, module, testbed)));
    }
  } finally {
    await testbed.close();
  }
}

async function takeStep(
  step: number,
  moving: readonly Walker[],
  module: RootModule,
  { arm, workspace }: Testbed,
): Promise<Outcome[]> {
  arm.clearHistory();
  const watches = moving.map(({ walk, site, code }) => walk.subject.watch(site, code));
  const stopWatching = arm.intercept(async ({ method, path }, next) => {
    const reply = await next();
    if (method !== 'GET')
      watches[moving.findIndex(({ site }) => path.includes(site.name))]?.sample?.();
    return reply;
  });
  for (const walker of moving) walker.edit(step);
  await module.apply(moving);
  stopWatching();

  const { changes } = await workspace.plan();
  return moving.map(({ walk, site, code, stop }, index) => ({
    story: `${walk.subject.title}, ${walk.start}: ${walk.edits.slice(0, step + 1).join(', ')}`,
    stop,
    faults: [
      ...watches[index].faults(code),
      ...(stop && !OUR_STOPS.test(stop) ? [`failed: ${stop}`] : []),
      ...changes
        .filter(({ address }) => (module.ownerOf(address) ?? site.name) === site.name)
        .map(({ action, address }) => `a second plan would ${action} ${address}`),
    ],
  }));
}

class Walker {
  /** What is declared now, and what was when the last edit began. */
  code: object;
  before: object;
  stop?: string;

  constructor(
    readonly walk: Walk,
    readonly site: Site,
  ) {
    this.code = this.before = walk.subject.starts[walk.start];
    walk.subject.seed?.(site, this.code);
  }

  edit(step: number): void {
    const { subject, edits } = this.walk;
    this.before = structuredClone(this.code);
    subject.settle?.(this.before);
    this.code = structuredClone(this.before);
    this.stop = undefined;
    subject.edits[edits[step]](this.code, step + 1);
  }
}

class RootModule {
  private configuration;

  constructor(
    private readonly walkers: readonly Walker[],
    private readonly workspace: Workspace,
    private readonly options: WalkOptions,
  ) {}

  /** Takes back each edit that is refused, as its author would, until the rest have been applied. */
  async apply(moving: readonly Walker[]): Promise<void> {
    for (let errors = await this.tryApply(); errors.length > 0; errors = await this.tryApply()) {
      const errorOf = ({ site }: Walker) =>
        errors.find((error) => this.ownerOf(error) === site.name);
      const refused = moving.filter((walker) => !walker.stop && errorOf(walker));
      if (refused.length === 0) throw new Error(`No edit explains this:\n${errors.join('\n')}`);
      for (const walker of refused) [walker.stop, walker.code] = [errorOf(walker), walker.before];
    }
  }

  /** The guards of a whole cluster bear no walk's name, but their blocks refer to what does. */
  ownerOf(text: string): string | undefined {
    const guard = /terraform_data\.([\w-]+)/.exec(text)?.[1] ?? '';
    return ANY_NAME.exec(
      text + JSON.stringify(this.configuration?.resource.terraform_data?.[guard]),
    )?.[0];
  }

  private async tryApply(): Promise<string[]> {
    try {
      this.synthesize();
    } catch (error) {
      return [`Synthesis: ${(error as Error).message}`];
    }
    const { code, stderr } = await this.workspace.tryApply();
    const errors = code === 0 ? [] : stderr.split(/^(?=Error: )/m).filter((text) => text.trim());
    return errors.map((error) => error.replace(/^Error: /, '').replace(/\s+/g, ' '));
  }

  private synthesize(): void {
    const { workspace, walkers } = this;
    const isMaas = walkers.some(({ walk }) => walk.subject.isMaas);
    workspace.synth((stack: TerraformStack) => {
      if (isMaas) new MaasProvider(stack, 'maas');
      for (const { walk, site, code } of walkers) walk.subject.declare(stack, site, code);
    });
    const file = join(workspace.dir, 'cdk.tf.json');
    const text = readFileSync(file, 'utf8');
    this.configuration = isMaas ? swapMaasTypes(text) : JSON.parse(text);
    this.options.rewrite?.(this.configuration);
    // An error quotes its line, which must not hold the names of other walks.
    writeFileSync(file, JSON.stringify(this.configuration, undefined, 2));
  }
}
