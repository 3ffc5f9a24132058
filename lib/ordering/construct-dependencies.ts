import { TerraformElement, TerraformResource, type TerraformStack } from 'cdktf';
import type { IConstruct } from 'constructs';
import { append } from '../terraform/collections';
import { oncePer } from '../terraform/memoized';
import { constructDependency } from '../hazards/structural-rules';
import { mustFollow, type Rule } from '../hazards/rule';
import { uniqueWithin } from '../providers/shared/identity';
import { annotate } from './annotations';
import type { PassContext } from './pass';
import { resourcesIn } from './stack-reader';
import type { Survey } from './survey';

type Keys = Map<TerraformResource | undefined, string[]>;

/** Each stack may have a `SafeOrdering` of its own, and each of those looks at all stacks. */
const knownDependents = oncePer<Survey, Map<TerraformStack, IConstruct[]>>(() => new Map());

/** The `node.addDependency` calls at, above and below a stack, or all stacks, as a rule for the analysis. */
export function constructDependencies({
  survey,
  stack,
  betweenStacks,
}: PassContext): Rule | undefined {
  const dependents: Keys = new Map();
  const prerequisites: Keys = new Map();
  const known = knownDependents(survey);
  if (!betweenStacks) known.set(stack, dependentsAround(stack));
  const stacks = betweenStacks ? survey.stacks : [stack];
  for (const each of stacks) if (!known.has(each)) known.set(each, dependentsAround(each));
  const constructs = new Set(stacks.flatMap((each) => known.get(each) ?? []));
  for (const construct of constructs) {
    for (const dependency of construct.node.dependencies) {
      const key = `${construct.node.addr} ${dependency.node.addr}`;
      const [waiting, awaited] = [
        resourcesApart(construct, dependency),
        resourcesApart(dependency, construct),
      ];
      for (const resource of waiting) append(dependents, resource, key);
      for (const resource of awaited) append(prerequisites, resource, key);
      warnOfUnmanaged(construct, dependency);
    }
  }
  if (dependents.size === 0) return undefined;

  const check = mustFollow({
    dependents: { '*': (resource) => dependents.get(survey.constructOf(resource)) },
    prerequisites: { '*': (resource) => prerequisites.get(survey.constructOf(resource)) },
  });
  return { ...constructDependency, checks: [check], identity: uniqueWithin() };
}

function dependentsAround({ node }: TerraformStack): IConstruct[] {
  return [...node.scopes, ...node.findAll()].filter((each) => each.node.dependencies.length > 0);
}

/** When one construct holds the other, the outer one stands for the rest of its resources. */
function resourcesApart(construct: IConstruct, other: IConstruct): TerraformResource[] {
  const inner = new Set(other.node.scopes.includes(construct) ? resourcesIn(other) : []);
  return resourcesIn(construct).filter((resource) => !inner.has(resource));
}

function warnOfUnmanaged(construct: IConstruct, dependency: IConstruct): void {
  const isUnmanaged = (node: IConstruct) =>
    TerraformElement.isTerraformElement(node) && !TerraformResource.isTerraformResource(node);
  const unmanaged = [construct, dependency].find(isUnmanaged);
  if (!unmanaged) return;
  annotate(
    construct,
    'warning',
    `[${constructDependency.id}] node.addDependency(${dependency.node.path}) has no effect, since ` +
      `${unmanaged.node.path} is not a managed resource. Use dependsOn or an attribute reference.`,
  );
}
