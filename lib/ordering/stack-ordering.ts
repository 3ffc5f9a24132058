import { Aspects, type TerraformResource, TerraformStack } from 'cdktf';
import { Construct, type IConstruct } from 'constructs';
import type { Proposal } from '../repair/edits';
import { runWithin } from '../review/driver';
import type { Block, Estate } from '../terraform/estate';
import type { JsonObject } from '../terraform/json';
import { warnOfLongQueues } from './annotations';
import { AppOrdering } from './app-ordering';
import { checkFramework } from './framework';
import { followTestManifest } from './manifest';
import { OutputHook } from './output-hook';
import type { Pass, PassContext } from './pass';
import type { QueueDeclaration } from './queue-rule';
import type { ReviewPass } from './review-pass';
import { isLastOf, reviewsOf } from './reviews';
import { readStack, type StackReading } from './stack-reader';
import { type AnchoredQueue, StackWriter } from './stack-writer';
import { warnOfUnmatched } from './unmatched';

const HOME = '@safe-order';

/** A stack that has just been ordered, and the anchors that it was given. */
export interface Ordered extends PassContext {
  readonly queues: readonly AnchoredQueue[];
}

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
  private readonly finishers = new Set<(ordered: Ordered) => void>();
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

  /** Runs whenever the stack has been ordered, before it is written. */
  afterOrdering(finish: (ordered: Ordered) => void): void {
    this.finishers.add(finish);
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
    const context = { survey, stack, betweenStacks: false, isGated: this.isGated };
    this.prepare();
    if (this.isActive || [...this.reviews].some(({ repairs }) => repairs)) {
      this.order(home, context);
      return;
    }
    followTestManifest(stack, home);
    (this.hook ??= new OutputHook(stack)).showNext((output) => {
      this.report(context, output);
    });
  }

  /** Runs the passes in turn. Each sees the edits of those before it. */
  private order(home: Construct, context: PassContext): void {
    const { app, stack } = this;
    const reading = context.survey.update(stack, readStack(stack));
    const { inventory } = reading;
    const writer = (this.writer = new StackWriter(home, reading, inventory.estate));
    const passes = this.isActive ? [app.constructPass, ...this.reviews] : [...this.reviews];
    const proposals: Proposal[] = [];

    for (const [index, pass] of passes.entries()) {
      const later = passes.slice(index + 1).filter(({ repairs }) => repairs);
      const result = runPass(pass, context, proposals, later);
      app.orderStacks(pass, later, context);
      if (!pass.repairs) continue;
      writer.write(result);
      warnOfLongQueues(stack, result.queues);
      proposals.push(result);
    }
    if (proposals.length > 0) writer.provideForNullResources();
    this.conclude(context, proposals);
    for (const finish of this.finishers) finish({ ...context, queues: writer.queues });
  }

  /** Where the other stacks are yet to show their JSON, the review between stacks waits for the last. */
  private report(context: PassContext, output?: JsonObject): void {
    const { app, stack } = this;
    const { survey } = context;
    survey.update(stack, readStack(stack, output));
    const canWait = output !== undefined && app.isSynthesizingApp;
    for (const review of this.reviews) {
      runPass(review, context);
      if (canWait && !isLastOf(review, stack, survey.stacks)) review.awaitOtherStacks(stack);
      else app.orderStacks(review, [], context);
    }
    this.conclude(context, []);
  }

  private conclude(context: PassContext, proposals: readonly Proposal[]): void {
    const { survey, stack } = context;
    for (const review of this.reviews)
      if (isLastOf(review, stack, survey.stacks))
        warnOfUnmatched(review, this.app.constructPass, context);
    this.proposals = proposals;
    this.estate = survey.readingOf(stack).inventory.estate;
    this.isOrdered = true;
    for (const review of this.reviews) review.enforce(stack);
  }
}

/** Runs a pass within a stack, and has it report. */
function runPass(
  pass: Pass,
  context: PassContext,
  after: readonly Proposal[] = [],
  later: readonly Pass[] = [],
): Proposal {
  const result = runWithin(
    context.survey.readingOf(context.stack).inventory,
    { ...pass.request(context), after: [...after], canEdit: isInStack },
    later.map((other) => other.request(context).rules),
  );
  pass.report(result, context, pass.repairs);
  return result;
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
