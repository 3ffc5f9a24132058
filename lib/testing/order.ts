import { type TerraformResource, TerraformStack } from 'cdktf';
import type { IConstruct } from 'constructs';
import { addressOf, readStack } from '../ordering/stack-reader';
import { Survey } from '../ordering/survey';
import { fail, mainResourcesIn, synthesize } from './synthesis';

/** What an assertion compares: two resources or, for whole stacks, the stacks. */
type Member = TerraformResource | TerraformStack;

const MOST_SHOWN = 10;

/**
 * Asserts that every resource of one construct waits for every resource of another, directly or
 * not. Across stacks, its stack must be deployed after the other's.
 */
export function assertWaitsFor(later: IConstruct, earlier: IConstruct): void {
  const order = new Order([later, earlier]);
  report(
    `${later.node.path} does not wait for ${earlier.node.path}:`,
    order.pairs(later, earlier).flatMap(([a, b]) => {
      if (order.waits(a, b)) return [];
      return order.waits(b, a) ? `${a.node.path} comes before ${b.node.path}.` : together(a, b);
    }),
  );
}

/** Asserts that no two resources of these constructs can run at the same time, in whatever order. */
export function assertTakeTurns(...constructs: IConstruct[]): void {
  const order = new Order(constructs);
  const members = [...new Set(constructs.flatMap(membersOf))];
  const looped = members.filter((each) => !TerraformStack.isStack(each) && isLooped(each));
  if (members.length < 2 && looped.length === 0) fail('Taking turns needs at least two resources.');
  report(`${constructs.map(({ node }) => node.path).join(', ')} do not take turns:`, [
    ...looped.map(({ node }) => `The instances of ${node.path} can run at the same time.`),
    ...members.flatMap((a, index) =>
      members
        .slice(index + 1)
        .flatMap((b) => (order.waits(a, b) || order.waits(b, a) ? [] : together(a, b))),
    ),
  ]);
}

/** Asserts that neither of two constructs waits for the other. */
export function assertIndependent(one: IConstruct, other: IConstruct): void {
  const order = new Order([one, other]);
  report(
    `${one.node.path} and ${other.node.path} are not independent:`,
    [...order.pairs(one, other), ...order.pairs(other, one)]
      .filter(([a, b]) => order.waits(a, b))
      .map(([a, b]) => `${a.node.path} waits for ${b.node.path}.`),
  );
}

/** What waits for what in the synthesized output. */
class Order {
  private readonly survey: Survey;

  constructor(constructs: readonly IConstruct[]) {
    const stacks = new Set(constructs.flatMap((each) => [...synthesize(each).keys()]));
    const [first] = stacks;
    if (!first) fail('Name at least one construct.');
    this.survey = new Survey(first.node.root, readStack);
    // A stack depends on another once its references have been resolved.
    if (stacks.size > 1) this.survey.inventories();
  }

  pairs(one: IConstruct, other: IConstruct): [Member, Member][] {
    const others = membersOf(other);
    const pairs = membersOf(one).flatMap((a) => others.map((b): [Member, Member] => [a, b]));
    if (pairs.some(([a, b]) => a.node.scopes.includes(b) || b.node.scopes.includes(a)))
      fail(`${one.node.path} and ${other.node.path} overlap. Name constructs that lie apart.`);
    return pairs;
  }

  waits(later: Member, earlier: Member): boolean {
    const stack = TerraformStack.of(later);
    if (stack !== TerraformStack.of(earlier)) return stack.dependsOn(TerraformStack.of(earlier));
    if (TerraformStack.isStack(later) || TerraformStack.isStack(earlier)) return false;
    const { order } = this.survey.readingOf(stack).inventory.estate;
    return order.path(addressOf(later), addressOf(earlier)) !== undefined;
  }
}

function membersOf(construct: IConstruct): Member[] {
  if (TerraformStack.isStack(construct)) return [construct];
  const resources = mainResourcesIn(construct);
  return resources.length > 0
    ? resources
    : fail(`${construct.node.path} holds no managed resource, so there is no order to assert.`);
}

function isLooped({ count, forEach }: TerraformResource): boolean {
  return forEach !== undefined || ![undefined, 0, 1].includes(count as number | undefined);
}

function together(a: Member, b: Member): string {
  return `${a.node.path} and ${b.node.path} can run at the same time.`;
}

function report(summary: string, problems: readonly string[]): void {
  if (problems.length === 0) return;
  const rest = problems.length - MOST_SHOWN;
  fail(summary, [...problems.slice(0, MOST_SHOWN), ...(rest > 0 ? [`And ${rest} more.`] : [])]);
}
