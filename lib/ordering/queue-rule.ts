import type { TerraformResource, TerraformStack } from 'cdktf';
import type { IConstruct } from 'constructs';
import { azureIdentity } from '../providers/azure/identity';
import { spellingOf } from '../terraform/values';
import { append, groupBy } from '../terraform/collections';
import { inFormat1 } from '../repair/format-1';
import { operationQueue } from '../hazards/structural-rules';
import { type Rule, takesTurns } from '../hazards/rule';
import { comparableId } from '../providers/azure/ids';
import { symbol, withoutDoubt } from '../terraform/symbols';
import { resourcesIn } from './stack-reader';
import type { Survey } from './survey';
import { splitAtTokens } from './token-markers';
import { TokenResolver } from './token-resolver';

/** What a user has said of one `OperationQueue`. */
export interface QueueDeclaration {
  readonly stack: TerraformStack;
  readonly key: string;
  readonly members: Set<IConstruct>;
  concurrency?: number;
}

/** The queues that users declared, as a rule for the analysis. */
export function queueRule(declarations: readonly QueueDeclaration[], survey: Survey): Rule {
  const parentsByConcurrency = new Map<number, Map<TerraformResource | undefined, string[]>>();
  for (const [parent, spellings] of groupBy(declarations, (queue) => parentOf(queue, survey))) {
    const concurrency = agreedConcurrency(spellings);
    const parents = parentsByConcurrency.get(concurrency) ?? new Map<TerraformResource, string[]>();
    parentsByConcurrency.set(concurrency, parents);
    for (const member of spellings.flatMap(({ members }) => [...members])) {
      for (const resource of resourcesIn(member)) append(parents, resource, parent);
    }
  }
  return {
    ...operationQueue,
    identity: azureIdentity,
    checks: [...parentsByConcurrency].map(([concurrency, parents]) =>
      takesTurns({
        members: { '*': (resource) => parents.get(survey.constructOf(resource)) },
        concurrency,
      }),
    ),
  };
}

/** A key means something only within its stack, and every spelling of it is one queue. */
function parentOf({ stack, key }: QueueDeclaration, survey: Survey): string {
  const tokens = new TokenResolver(stack);
  // Only the tokens in a key are expressions: its own `${` and `%{` stay text.
  const template = splitAtTokens(key)
    .map((part, at) =>
      at % 2 === 1 ? (tokens.resolve(part) as string) : part.replace(/[$%]/g, '${"$&"}'),
    )
    .join('');
  const { estate } = inFormat1(survey.readingOf(stack).inventory).inventory;
  const text = spellingOf(estate.evaluate(template)) ?? key;
  return comparableId(`${symbol(stack.node.path, 'queue')}/${withoutDoubt(text)}`);
}

export function agreedConcurrency(
  spellings: readonly Pick<QueueDeclaration, 'stack' | 'key' | 'concurrency'>[],
): number {
  const [first, ...others] = spellings.filter(({ concurrency }) => concurrency !== undefined);
  const dissent = others.find(({ concurrency }) => concurrency !== first?.concurrency);
  if (dissent) {
    throw new Error(
      `${dissent.stack.node.path}: the queue "${dissent.key}" has concurrency ` +
        `${String(first?.concurrency)} and ${String(dissent.concurrency)}. State it once, or equally.`,
    );
  }
  return first?.concurrency ?? 1;
}
