import { TerraformElement, TerraformResource, TerraformStack, Token, Tokenization } from 'cdktf';
import { Construct, type IConstruct } from 'constructs';
import { agreedConcurrency, type QueueDeclaration } from './queue-rule';
import { StackOrdering } from './stack-ordering';

/** Options of `OperationQueue.of`. */
export interface OperationQueueOptions {
  /**
   * How many members may run at once. State it in one call, or equally in all.
   * @default 1
   */
  readonly concurrency?: number;
}

const queuesByStack = new WeakMap<TerraformStack, Map<string, OperationQueue>>();

/**
 * Makes resources of any provider take turns, on the first apply and on every later change.
 * Members run in the order of their addresses, except where they already wait for each other.
 */
export class OperationQueue {
  /**
   * The queue that a key names in the stack of `scope`. The key is any text, in any letter case, or
   * the ID of what the members contend for.
   */
  static of(scope: IConstruct, key: string, options: OperationQueueOptions = {}): OperationQueue {
    const { concurrency } = options;
    if (Tokenization.isResolvable(key)) key = Token.asString(key);
    if (typeof key !== 'string' || key.trim() === '') {
      throw new Error(
        `${scope.node.path}: the queue's key is ${typeof key === 'string' ? 'empty' : typeof key}. ` +
          'Name what its members contend for.',
      );
    }
    if (concurrency !== undefined && !(Number.isSafeInteger(concurrency) && concurrency > 0)) {
      throw new Error(
        `${scope.node.path}: concurrency is ${Token.isUnresolved(concurrency) ? 'a token' : concurrency}. ` +
          'Use a literal whole number, 1 or more.',
      );
    }

    const stack = TerraformStack.of(scope);
    const queues = queuesByStack.get(stack) ?? new Map<string, OperationQueue>();
    const queue = queues.get(key) ?? new OperationQueue({ stack, key, members: new Set() });
    queuesByStack.set(stack, queues.set(key, queue));
    if (concurrency !== undefined) {
      const { declaration } = queue;
      declaration.concurrency = agreedConcurrency([declaration, { stack, key, concurrency }]);
    }
    return queue;
  }

  private constructor(private readonly declaration: QueueDeclaration) {
    StackOrdering.of(declaration.stack).declareQueue(declaration);
  }

  /**
   * Adds resources, or constructs, which stand for all the resources that they hold at synthesis.
   * Members from other stacks order the stacks.
   */
  add(...members: IConstruct[]): this {
    for (const member of members) this.check(member);
    for (const member of members) {
      this.declaration.members.add(member);
      StackOrdering.of(member).activate();
    }
    return this;
  }

  private check(member: IConstruct): void {
    const { stack, key } = this.declaration;
    const refusal = `${stack.node.path}: the queue "${key}" cannot take`;
    if (!Construct.isConstruct(member)) {
      throw new Error(`${refusal} a value of type ${typeof member}. Pass the resource itself.`);
    }
    if (
      TerraformElement.isTerraformElement(member) &&
      !TerraformResource.isTerraformResource(member)
    ) {
      throw new Error(
        `${refusal} ${member.node.path}. Add managed resources only: depends_on defers the reads ` +
          'of a data source or a module, and a later plan then replaces live resources.',
      );
    }
  }
}
