import type { TerraformStack } from 'cdktf';
import type { IConstruct } from 'constructs';
import { runBetween } from '../review/driver';
import { ConstructPass } from './construct-pass';
import { manifestEntryOf } from './manifest';
import type { Pass, PassContext } from './pass';
import { StackDependencies } from './stack-dependencies';
import type { StackReading } from './stack-reader';
import { Survey } from './survey';

/** The key in an app's context that, when false, leaves the order between stacks to the user. */
const ORDER_STACKS = 'safe-order:orderStacks';

/** What the stacks of one app share, and the order between them. */
export class AppOrdering {
  readonly constructPass = new ConstructPass();
  private survey?: Survey;
  private previous?: { stack: TerraformStack; annotations?: object };
  private readonly dependencies = new StackDependencies();
  private readonly orderedStacks = new Set<TerraformStack>();
  private readonly finishedPasses = new Set<Pass>();

  constructor(
    private readonly root: IConstruct,
    private readonly read: (stack: TerraformStack) => StackReading,
  ) {}

  /** The stacks are read once in each synthesis. */
  surveyFor(stack: TerraformStack): Survey {
    if (!this.survey?.stacks.includes(stack) || this.startsSynthesis(stack)) {
      this.dependencies.takeBack();
      this.survey = new Survey(this.root, this.read);
      this.orderedStacks.clear();
      this.finishedPasses.clear();
    }
    this.orderedStacks.add(stack);
    this.previous = { stack, annotations: manifestEntryOf(stack)?.annotations };
    return this.survey;
  }

  /**
   * Whether the latest stack to have its turn has been written to the app's manifest since. Then the
   * whole app is being synthesized: `Testing.synth` takes one stack, and writes no manifest.
   */
  get isSynthesizingApp(): boolean {
    const { previous } = this;
    return (
      previous !== undefined &&
      manifestEntryOf(previous.stack)?.annotations !== previous.annotations
    );
  }

  /** Runs a pass between the stacks, once in each synthesis. */
  orderStacks(pass: Pass, later: readonly Pass[], turn: PassContext): void {
    const context = { ...turn, betweenStacks: true };
    const { survey } = context;
    if (survey.stacks.length < 2 || this.finishedPasses.has(pass)) return;
    const run = pass.request(context);
    this.finishedPasses.add(pass);
    if (run.rules.length === 0) return;

    const laterRules = later.map((other) => other.request(context).rules);
    const { waits, ...assessment } = runBetween(survey, run, laterRules);
    const isRepaired =
      pass.repairs && String(this.root.node.tryGetContext(ORDER_STACKS)) !== 'false';
    pass.report(assessment, context, isRepaired);
    for (const { resource, waitsFor, rule, reason, added } of waits) {
      const [later, earlier] = [survey.stackNamed(resource), survey.stackNamed(waitsFor)];
      if (!isRepaired || !added || !later || !earlier) continue;
      this.dependencies.add(
        later,
        earlier,
        `[${rule}] Stack ${resource} waits for ${waitsFor}: ${reason}`,
      );
    }
  }

  /** CDKTF does not say when a synthesis starts. */
  private startsSynthesis(stack: TerraformStack): boolean {
    return this.orderedStacks.has(stack) || !this.isSynthesizingApp;
  }
}
