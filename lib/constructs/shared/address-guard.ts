// Terraform knows a resource by its address, so under a new construct ID or key it deletes the old
// object while it creates the new one. Where the two are the same thing, that is never what the user
// meant. A guard is a `terraform_data` that is named after the thing and remembers its address.
import { createHash } from 'node:crypto';
import { TerraformElement, type TerraformResource, type TerraformStack } from 'cdktf';
import { escapeText } from '../../fallback/terraform-text';
import { StackOrdering } from '../../ordering/stack-ordering';
import { addressOf } from '../../ordering/stack-reader';
import { TokenResolver } from '../../ordering/token-resolver';
import { groupBy } from '../../terraform/collections';
import { lifecycleForHcl } from './lifecycle';
import { formerIdsOf } from './renaming';
import { isInTree } from './tree';

export interface Guarded {
  /** What makes it the same thing under another address. It is in the guard's address: no secrets. */
  readonly identity: unknown;
  /** Ends the sentence "This plan would …". */
  readonly loss: string;
  /** Ends the sentence "To keep it, …", where `renamedFrom` is not the way. */
  readonly remedy?: string;
  readonly movedFrom?: string;
}

type Entry = Guarded & { readonly resource: TerraformResource };

const ID = '@address-guards';

/** Stops a plan in which the resource has a new address and nothing moves it there. */
export function guardAddress(resource: TerraformResource, guarded: Guarded): void {
  const stack = resource.cdktfStack;
  const guards = (stack.node.tryFindChild(ID) as Guards | undefined) ?? new Guards(stack, ID);
  guards.entries.push({ ...guarded, resource });
}

/** All the guards of a stack. A construct for each would double the time that a synthesis takes. */
class Guards extends TerraformElement {
  readonly entries: Entry[] = [];

  override toTerraform(): object {
    return this.blocks(false);
  }

  override toHclTerraform(): object {
    return this.blocks(true);
  }

  private blocks(forHcl: boolean): object {
    // Nothing waits for a guard, so the passes before the stack is ordered are spared them.
    if (!StackOrdering.of(this).estate) return {};
    const named = [...this.alikeByIdentity()].map(([identity, alike]): [string, object] => {
      // Things that look alike share a guard, which starts anew when their number changes.
      const name = `address_guard_${digest(identity)}${alike.length > 1 ? `_${alike.length}` : ''}`;
      const body = guardFor(name, alike);
      return [name, forHcl ? { ...body, lifecycle: lifecycleForHcl(body.lifecycle) } : body];
    });
    return named.length > 0 ? { resource: { terraform_data: Object.fromEntries(named) } } : {};
  }

  private alikeByIdentity() {
    const tokens = new TokenResolver(this.cdktfStack);
    return groupBy(
      this.entries.filter(({ resource }) => resource.count !== 0 && isInTree(resource)),
      ({ resource, identity }) =>
        resource.terraformResourceType + JSON.stringify(tokens.resolve(identity)),
    );
  }
}

function guardFor(name: string, alike: readonly Entry[]) {
  const listOf = (text: (resource: TerraformResource) => string) =>
    alike
      .map(({ resource }) => text(resource))
      .sort()
      .join(', ');
  const input = listOf(addressOf);
  // A guard learns a new address when it is replaced, which each new statement of a move does once.
  const moves = alike
    .flatMap(({ resource, movedFrom }) => [
      ...formerIdsOf(resource),
      movedFrom,
      resource.hasResourceMove(),
    ])
    .filter(Boolean);
  const { loss = '', remedy = 'give renamedFrom the former ID or key' } = alike[0] ?? {};
  const error_message =
    `${escapeText(listOf(({ node }) => node.path))} was \${self.input} in the last apply. Under its ` +
    `new ID or key, this plan would ${loss}. To keep it, ${remedy}. To go ahead all the same, ` +
    'remove it in one apply and add it in the next. If a moved block of yours covers it, plan ' +
    `with -replace=terraform_data.${name}.`;
  return {
    input,
    triggers_replace: moves.length > 0 ? `moves-${digest(JSON.stringify(moves))}` : undefined,
    lifecycle: {
      ignore_changes: moves.length > 0 ? ['input'] : ['input', 'triggers_replace'],
      postcondition: [{ condition: `\${self.input == "${input}"}`, error_message }],
    },
  };
}

function digest(text: string): string {
  return createHash('sha256').update(text).digest('hex').slice(0, 8);
}
