import type { TerraformStack } from 'cdktf';
import type { IConstruct } from 'constructs';
import { runBetween } from '../review/driver';
import { ConstructPass } from './construct-pass';
import type { Pass, PassContext } from './pass';
import { manifestEntryOf, StackDependencies } from './stack-dependencies';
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

  /** Runs a pass between the stacks, once in each synthesis. */
  orderStacks(pass: Pass, later: readonly Pass[], context: PassContext): void {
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

  /**
   * CDKTF does not say when a synthesis starts. One goes on only if this stack has not had its turn
   * and the previous one was written to the manifest, which `Testing.synth` does not do.
   */
  private startsSynthesis(stack: TerraformStack): boolean {
    const { previous } = this;
    if (!previous || this.orderedStacks.has(stack)) return true;
    return manifestEntryOf(previous.stack)?.annotations === previous.annotations;
  }
}
