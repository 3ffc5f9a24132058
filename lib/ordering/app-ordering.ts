import { App, type TerraformStack } from 'cdktf';
import type { IConstruct } from 'constructs';
import { runBetween } from '../review/driver';
import { annotate } from './annotations';
import { ConstructPass } from './construct-pass';
import type { Pass, Site } from './pass';
import type { StackReading } from './stack-reader';
import { Survey } from './survey';

/** The key in an app's context that, when false, leaves the order between stacks to the user. */
const ORDER_STACKS = 'safe-order:orderStacks';

/** What the stacks of one app share, and the order between them. */
export class AppOrdering {
  readonly constructPass = new ConstructPass();
  private survey?: Survey;
  private readonly plannedStacks = new Set<TerraformStack>();
  private readonly finishedPasses = new Set<Pass>();

  constructor(
    private readonly root: IConstruct,
    private readonly read: (stack: TerraformStack) => StackReading,
  ) {}

  /** CDKTF does not say when a synthesis starts. A stack that comes round again shows it. */
  surveyFor(stack: TerraformStack): Survey {
    if (!this.survey?.stacks.includes(stack) || this.plannedStacks.has(stack)) {
      this.survey = new Survey(this.root, this.read);
      this.plannedStacks.clear();
      this.finishedPasses.clear();
    }
    this.plannedStacks.add(stack);
    this.survey.forget(stack);
    return this.survey;
  }

  /** Runs a pass between the stacks, once in each synthesis. */
  orderStacks(pass: Pass, later: readonly Pass[], site: Site): void {
    const { survey } = site;
    if (survey.stacks.length < 2 || this.finishedPasses.has(pass)) return;
    const run = pass.request(site);
    this.finishedPasses.add(pass);
    if (run.rules.length === 0) return;

    const laterRules = later.map((other) => other.request(site).rules);
    const { waits, ...verdicts } = runBetween(survey, run, laterRules);
    const isRepaired =
      pass.repairs && String(this.root.node.tryGetContext(ORDER_STACKS)) !== 'false';
    pass.report(verdicts, site, isRepaired);
    for (const { resource, waitsFor, rule, reason, added } of waits) {
      const [later, earlier] = [survey.stackNamed(resource), survey.stackNamed(waitsFor)];
      if (!isRepaired || !added || !later || !earlier) continue;
      this.addDependency(later, earlier);
      annotate(site.stack, 'info', `[${rule}] Stack ${resource} waits for ${waitsFor}: ${reason}`);
    }
  }

  private addDependency(later: TerraformStack, earlier: TerraformStack): void {
    later.addDependency(earlier);
    // The manifest copies a stack's dependencies when it is synthesized, which may have happened.
    const entry = App.isApp(this.root) ? this.root.manifest.stacks[later.node.id] : undefined;
    entry?.dependencies.push(earlier.node.path);
  }
}
