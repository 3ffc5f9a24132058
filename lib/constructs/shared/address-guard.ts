// Terraform knows a resource by its address, so under a new construct ID or key it deletes the old
// object while it creates the new one. Where the two are the same thing, the create fails and the
// delete goes through. A guard is named after the thing and remembers the address that it had.
import { createHash } from 'node:crypto';
import type { TerraformResource, TerraformStack } from 'cdktf';
import { Construct } from 'constructs';
import { expression } from '../../fallback/terraform-text';
import { StackOrdering } from '../../ordering/stack-ordering';
import { addressOf } from '../../ordering/stack-reader';
import { TokenResolver } from '../../ordering/token-resolver';
import { keepLifecycle } from './lifecycle';
import { formerIdsOf } from './renaming';
import { StoredValue } from './stored-value';

export interface Guarded {
  /** What makes it the same thing under another address. It is in the guard's address: no secrets. */
  readonly identity: unknown;
  /** Ends the sentence "This plan would …". */
  readonly loss: string;
  readonly movedFrom?: string;
}

const HOME = '@address-guards';

const guardedByStack = new WeakMap<TerraformStack, Map<TerraformResource, Guarded>>();

/** Stops a plan in which the resource has a new address and nothing moves it there. */
export function guardAddress(resource: TerraformResource, guarded: Guarded): void {
  const stack = resource.cdktfStack;
  const all = guardedByStack.get(stack) ?? new Map<TerraformResource, Guarded>();
  guardedByStack.set(stack, all.set(resource, guarded));
  StackOrdering.of(stack).beforePlanning(declareGuards);
}

function declareGuards(stack: TerraformStack): void {
  stack.node.tryRemoveChild(HOME);
  const home = new Construct(stack, HOME);
  const tokens = new TokenResolver(stack);
  const byName = new Map<string, [TerraformResource, Guarded] | undefined>();
  for (const [resource, guarded] of guardedByStack.get(stack) ?? []) {
    if (resource.count !== undefined || resource.forEach) continue;
    const identity = JSON.stringify(tokens.resolve(guarded.identity));
    const name = `address_guard_${digest(resource.terraformResourceType + identity)}`;
    // Two that look alike could not be told apart after a renaming, so neither gets a guard.
    byName.set(name, byName.has(name) ? undefined : [resource, guarded]);
  }
  for (const [name, only] of byName) if (only) declareGuard(home, name, ...only);
}

function declareGuard(
  home: Construct,
  name: string,
  resource: TerraformResource,
  { loss, movedFrom }: Guarded,
): void {
  const address = addressOf(resource);
  // A guard learns a new address when it is replaced, which each new statement of a move does once.
  const moves = [...formerIdsOf(resource), movedFrom, resource.hasResourceMove()].filter(Boolean);
  const guard = new StoredValue(home, name, () => ({
    input: address,
    triggers_replace: moves.length > 0 ? `moves-${digest(JSON.stringify(moves))}` : undefined,
  }));
  guard.overrideLogicalId(name);
  const message =
    `%s was %s in the last apply. Under its new ID or key, this plan would ${loss}. To keep it, ` +
    'give renamedFrom the former ID or key. To go ahead all the same, remove it in one apply and ' +
    `add it in the next. If a moved block of yours covers it, plan with -replace=${addressOf(guard)}.`;
  keepLifecycle(guard, {
    ignore_changes: moves.length > 0 ? ['input'] : ['input', 'triggers_replace'],
    postcondition: [
      {
        condition: expression`self.input == ${address}`,
        error_message: expression`format(${message}, ${resource.node.path}, self.input)`,
      },
    ],
  });
}

function digest(text: string): string {
  return createHash('sha256').update(text).digest('hex').slice(0, 8);
}
