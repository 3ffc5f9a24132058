import { TerraformElement, TerraformResource, TerraformStack } from 'cdktf';
import type { IConstruct } from 'constructs';
import { type JsonObject, objectsIn } from '../terraform/json';
import { TokenResolver } from './token-resolver';

/** What a stack synthesizes, and the way back to its constructs. */
export interface StackReading {
  /** The stack in Terraform's JSON syntax, in pieces. */
  readonly documents: readonly JsonObject[];
  readonly resources: ReadonlyMap<string, TerraformResource>;
}

interface Fragment {
  readonly resource?: Record<string, Record<string, Record<string, unknown>>>;
}

export function addressOf(resource: TerraformResource): string {
  return `${resource.terraformResourceType}.${resource.friendlyUniqueId}`;
}

/** A resource's arguments with its overrides, tokens still unresolved. */
export function argumentsOf(resource: TerraformResource): Readonly<Record<string, unknown>> {
  const fragment = resource.toTerraform() as Fragment;
  return fragment.resource?.[resource.terraformResourceType]?.[resource.friendlyUniqueId] ?? {};
}

/** The managed resources at or below a construct. */
export function resourcesIn(scope: IConstruct): TerraformResource[] {
  return scope.node.findAll().filter((node) => TerraformResource.isTerraformResource(node));
}

/** @param output the stack's JSON, if CDKTF has made it already */
export function readStack(stack: TerraformStack, output?: JsonObject): StackReading {
  const documents = output ? [output] : documentsOf(stack);
  const resources = new Map<string, TerraformResource>();
  for (const element of elementsOf(stack))
    if (TerraformResource.isTerraformResource(element)) resources.set(addressOf(element), element);
  return { documents, resources };
}

function documentsOf(stack: TerraformStack): JsonObject[] {
  const tokens = new TokenResolver(stack);
  const fragments = new Map<TerraformElement, JsonObject>();
  // Resolving a token can declare an element: the one that stands for a set in dependsOn.
  for (let known = -1; known < fragments.size;) {
    known = fragments.size;
    for (const element of elementsOf(stack))
      if (!fragments.has(element))
        fragments.set(element, tokens.resolve(element.toTerraform()) as JsonObject);
  }

  // Overrides of blocks have to be merged as CDKTF does it, which takes several times as long.
  const overrides = Reflect.get(stack, 'rawOverrides') as object;
  const isPlain =
    stack.toTerraform === TerraformStack.prototype.toTerraform &&
    Object.keys(overrides).every((key) => ['terraform', 'moved', 'import'].includes(key));
  return isPlain
    ? [...fragments.values(), ...objectsIn(tokens.resolve(overrides))]
    : [stack.toTerraform() as JsonObject];
}

function elementsOf(scope: IConstruct, found: TerraformElement[] = []): TerraformElement[] {
  for (const child of scope.node.children) {
    if (TerraformStack.isStack(child)) continue;
    if (TerraformElement.isTerraformElement(child)) found.push(child);
    elementsOf(child, found);
  }
  return found;
}
