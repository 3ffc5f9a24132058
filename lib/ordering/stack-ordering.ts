import { Aspects, type TerraformResource, TerraformStack } from 'cdktf';
import { Construct, type IConstruct } from 'constructs';
import type { Proposal } from '../repair/edits';
import { runWithin } from '../review/driver';
import type { Block, Estate } from '../terraform/estate';
import type { JsonObject } from '../terraform/json';
import { warnOfLongQueues } from './annotations';
import { AppOrdering } from './app-ordering';
import { checkFramework } from './framework';
import { OutputHook } from './output-hook';
import type { QueueDeclaration } from './queue-rule';
import type { ReviewPass } from './review-pass';
import { reviewsOf } from './reviews';
import { readStack, type StackReading } from './stack-reader';
import { StackWriter } from './stack-writer';
import type { Survey } from './survey';
import { warnOfUnmatched } from './unmatched';

const HOME = '@safe-order';

const apps = new WeakMap<IConstruct, AppOrdering>();
const stacks = new WeakMap<TerraformStack, StackOrdering>();

/** Orders one stack at synthesis: reads it, hands it to the analysis, and writes the result back. */
export class StackOrdering {
  static of(construct: IConstruct): StackOrdering {
    const stack = TerraformStack.of(construct);
    const ordering = stacks.get(stack) ?? new StackOrdering(stack);
    stacks.set(stack, ordering);
    return ordering;
  }

  /** The proposals whose edits the last synthesis made. */
  proposals: readonly Proposal[] = [];
  /** The stack as the last synthesis read it. */
  estate?: Estate;
  private readonly app: AppOrdering;
  private readonly preparations = new Set<(stack: TerraformStack) => void>();
  private readonly reviews = new Set<ReviewPass>();
  /** Whether a construct or an `OperationQueue` has asked for order in it. */
  private isActive = false;
  private isOrdered = false;
  private writer?: StackWriter;
  private hook?: OutputHook;

  private constructor(private readonly stack: TerraformStack) {
    checkFramework(stack);
    const { root } = stack.node;
    this.app = apps.get(root) ?? new AppOrdering(root, (other) => StackOrdering.of(other).read());
    apps.set(root, this.app);
  }

  /** Whether a `SafeOrdering` says that the stack is applied through the gate. */
  get isGated(): boolean {
    return reviewsOf(this.stack).some(({ gate }) => gate);
  }

  /** Has the stack ordered when it is synthesized. */
  activate(): void {
    this.isOrdered = false;
    if (this.isActive) return;
    this.isActive = true;
    onVisit(this.stack, () => {
      this.schedule();
    });
    // A construct that an Aspect declares comes too late for ours.
    this.stack.node.addValidation({
      validate: () => {
        if (!this.isOrdered) this.takeTurn(this.newHome());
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
  beforeOrdering(prepare: (stack: TerraformStack) => void): void {
    this.preparations.add(prepare);
  }

  /** Adds a pass after that of the constructs. Call it while Aspects visit the stack itself. */
  review(pass: ReviewPass): void {
    this.reviews.add(pass);
    this.schedule();
  }

  /** Has a report made now, if it still waits for the stack's JSON. */
  finishReport(): void {
    this.hook?.release();
  }

  /** Aspects visit a stack's last child last, so a run there sees what all the others did. */
  private schedule(): void {
    const home = this.newHome();
    onVisit(home, () => {
      this.takeTurn(home);
    });
  }

  /** The construct that holds all that we declare. Replacing it takes back the last synthesis's edits. */
  private newHome(): Construct {
    this.hook?.cancel();
    this.writer?.undo();
    this.stack.node.tryRemoveChild(HOME);
    return new Construct(this.stack, HOME);
  }

  private prepare(): void {
    for (const prepare of this.preparations) prepare(this.stack);
    for (const { suppressions } of reviewsOf(this.stack)) suppressions.write(this.stack);
  }

  /** Reads the stack on another stack's turn. */
  private read(): StackReading {
    this.prepare();
    return readStack(this.stack);
  }

  private takeTurn(home: Construct): void {
    const { stack } = this;
    const survey = this.app.surveyFor(stack);
    this.prepare();
    const run = (output?: JsonObject) => {
      survey.update(stack, readStack(stack, output));
      this.run(home, survey);
    };
    const mayEdit = this.isActive || [...this.reviews].some(({ repairs }) => repairs);
    if (mayEdit) run();
    else (this.hook ??= new OutputHook(stack)).showNext(home, run);
  }

  private run(home: Construct, survey: Survey): void {
    const { app, stack } = this;
    const reading = survey.readingOf(stack);
    const writer = (this.writer = new StackWriter(home, reading, reading.inventory.estate));
    const passes = this.isActive ? [app.constructPass, ...this.reviews] : [...this.reviews];
    const context = { survey, stack, betweenStacks: false, isGated: this.isGated };
    const proposals: Proposal[] = [];

    const { inventory } = reading;
    for (const [index, pass] of passes.entries()) {
      const later = passes.slice(index + 1).filter(({ repairs }) => repairs);
      const run = { ...pass.request(context), after: [...proposals], canEdit: isInStack };
      const result = runWithin(
        inventory,
        run,
        later.map((other) => other.request(context).rules),
      );
      pass.report(result, context, pass.repairs);
      app.orderStacks(pass, later, { ...context, betweenStacks: true });
      if (!pass.repairs) continue;
      writer.write(result);
      warnOfLongQueues(stack, result.queues);
      proposals.push(result);
    }
    for (const pass of this.reviews) warnOfUnmatched(pass, app.constructPass, context);
    if (proposals.length > 0) writer.provideForNullResources();
    this.proposals = proposals;
    this.estate = inventory.estate;
    this.isOrdered = true;
    for (const pass of this.reviews) pass.enforce(stack);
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
