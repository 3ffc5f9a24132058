import { type TerraformResource, TerraformStack, Testing } from 'cdktf';
import { Construct, type IConstruct } from 'constructs';
import { resourcesIn } from '../ordering/stack-reader';
import { stacksIn } from '../ordering/survey';

/** Synthesizes the stacks that a construct holds or lies in. Returns the JSON of each. */
export function synthesize(scope: IConstruct): Map<TerraformStack, string> {
  if (!Construct.isConstruct(scope))
    fail(`Expected an app, a stack or a construct, and got ${typeof scope}.`);
  const held = stacksIn(scope);
  const stacks = held.length > 0 || !scope.node.scope ? held : [TerraformStack.of(scope)];
  if (stacks.length === 0) fail('The app has no stacks.');
  return new Map(stacks.map((stack) => [stack, Testing.synth(stack)]));
}

/** Without the library's helpers, such as anchors and guards, whose IDs start with `@`. */
export function mainResourcesIn(scope: IConstruct): TerraformResource[] {
  return resourcesIn(scope).filter(({ node }) =>
    node.scopes.slice(scope.node.scopes.length).every((each) => !each.node.id.startsWith('@')),
  );
}

export function fail(summary: string, details: readonly string[] = []): never {
  const message = [summary, ...details.map((detail) => `  ${detail}`)].join('\n');
  throw new Error(message);
}
