import { Aspects, type TerraformResource, TerraformStack } from 'cdktf';
import { Construct, type IConstruct } from 'constructs';
import type { Plan } from '../planner/plan';
import { directedIn, plan } from '../planner/planner';
import type { Block } from '../terraform/estate';
import { warnOfLongQueues } from './annotations';
import { AppOrdering } from './app-ordering';
import type { Pass } from './pass';
import type { QueueDeclaration } from './queue-rule';
import { readStack, type StackReading } from './stack-reader';
import { StackWriter } from './stack-writer';

const HOME = '@safe-order';

const apps = new WeakMap<IConstruct, AppOrdering>();
const stacks = new WeakMap<TerraformStack, StackOrdering>();

/** Orders one stack at synthesis: reads it, hands it to the planner, and writes the result back. */
export class StackOrdering {
  static of(construct: IConstruct): StackOrdering {
    const stack = TerraformStack.of(construct);
    const ordering = stacks.get(stack) ?? new StackOrdering(stack);
    stacks.set(stack, ordering);
    return ordering;
  }

  /** The plans whose edits the last synthesis made. */
  plans: readonly Plan[] = [];
  private readonly app: AppOrdering;
  private readonly preparations = new Set<(stack: TerraformStack) => void>();
  private readonly reviews = new Set<Pass>();
  private isActive = false;
  private isPlanned = false;
  private writer?: StackWriter;

  private constructor(private readonly stack: TerraformStack) {
    const { root } = stack.node;
    this.app = apps.get(root) ?? new AppOrdering(root, (other) => StackOrdering.of(other).read());
    apps.set(root, this.app);
  }

  /** Has the stack ordered when it is synthesized. */
  activate(): void {
    this.isPlanned = false;
    if (this.isActive) return;
    this.isActive = true;
    onVisit(this.stack, () => {
      this.schedule();
    });
    // A construct that an Aspect declares comes too late for ours.
    this.stack.node.addValidation({
      validate: () => {
        if (!this.isPlanned) this.run(this.newHome());
        return [];
      },
    });
  }

  /** Enforces the constructs' rules on the parents of a resource. */
  claim(resource: TerraformResource): void {
    this.app.constructPass.claimed.add(resource);
    this.activate();
  }

  declareQueue(queue: QueueDeclaration): void {
    this.app.constructPass.queues.push(queue);
    this.activate();
  }

  /** Runs whenever the stack is about to be read, so it must be idempotent. */
  beforePlanning(prepare: (stack: TerraformStack) => void): void {
    this.preparations.add(prepare);
  }

  /** Adds a pass after that of the constructs. Call it while Aspects visit the stack itself. */
  review(pass: Pass): void {
    this.reviews.add(pass);
    this.schedule();
  }

  /** Aspects visit a stack's last child last, so planning there sees what all the others did. */
  private schedule(): void {
    const home = this.newHome();
    onVisit(home, () => {
      this.run(home);
    });
  }

  private newHome(): Construct {
    this.writer?.undo();
    this.stack.node.tryRemoveChild(HOME);
    return new Construct(this.stack, HOME);
  }

  private read(): StackReading {
    for (const prepare of this.preparations) prepare(this.stack);
    return readStack(this.stack);
  }

  private run(home: Construct): void {
    const { app, stack } = this;
    const survey = app.surveyFor(stack);
    const reading = survey.readingOf(stack);
    const writer = (this.writer = new StackWriter(home, reading.resources));
    const passes = this.isActive ? [app.constructPass, ...this.reviews] : [...this.reviews];
    const site = { survey, stack, betweenStacks: false };
    const plans: Plan[] = [];

    const { inventory } = reading;
    for (const [index, pass] of passes.entries()) {
      const later = passes.slice(index + 1).filter(({ repairs }) => repairs);
      const shared = { after: [...plans], canEdit: isInStack };
      const reserved = later.flatMap(
        (other) => plan(inventory, directedIn(other.request(site).rules), shared).waits,
      );
      const { rules, ...options } = pass.request(site);
      const result = plan(inventory, rules, { ...options, ...shared, reserved });
      pass.report(result, site, pass.repairs);
      app.orderStacks(pass, later, { ...site, betweenStacks: true });
      if (!pass.repairs) continue;
      writer.write(result, reading.configuration);
      warnOfLongQueues(stack, result.queues);
      plans.push(result);
    }
    if (plans.length > 0) writer.provideForNullResources(reading.configuration);
    this.plans = plans;
    this.isPlanned = true;
  }
}

/** What a module holds is not part of the synthesized output. */
function isInStack({ module }: Block): boolean {
  return module === '';
}

function onVisit(construct: IConstruct, action: () => void): void {
  Aspects.of(construct).add({
    visit(node) {
      if (node === construct) action();
    },
  });
}
