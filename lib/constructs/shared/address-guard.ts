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
import type { Estate } from '../../terraform/estate';
import { lifecycleForHcl } from './lifecycle';
import { formerIdsOf } from './renaming';

export interface Guarded {
  /** What makes it the same thing under another address. It is in the guard's address: no secrets. */
  readonly identity: unknown;
  /** Ends the sentence "This plan would …". */
  readonly loss: string;
  /** Ends the sentence "To keep it, …", where `renamedFrom` is not the way. */
  readonly remedy?: string;
  readonly movedFrom?: string;
}

/** Stops a plan in which the resource has a new address and nothing moves it there. It may have several guards. */
export function guardAddress(resource: TerraformResource, guarded: Guarded): void {
  new Guard(resource, guarded);
}

/** Things that look alike share a guard, which starts anew when their number changes. */
interface Group {
  readonly name: string;
  readonly alike: readonly Guard[];
}

const groupsByEstate = new WeakMap<Estate, Map<Guard | undefined, Group>>();

/** It is no `TerraformResource`, since one for each endpoint would double the time of a synthesis. */
class Guard extends TerraformElement {
  constructor(
    readonly resource: TerraformResource,
    readonly guarded: Guarded,
  ) {
    super(resource, `@address-guard-${resource.node.children.length}`);
  }

  override toTerraform(): object {
    return this.block(false);
  }

  override toHclTerraform(): object {
    return this.block(true);
  }

  private block(forHcl: boolean): object {
    // Nothing waits for a guard, so the passes before the stack is ordered are spared it.
    const { estate } = StackOrdering.of(this.cdktfStack);
    if (!estate) return {};
    const groups = groupsByEstate.get(estate) ?? groupsIn(this.cdktfStack);
    groupsByEstate.set(estate, groups);
    const group = groups.get(this);
    if (!group) return {};
    const body = bodyOf(group, this.guarded);
    const written = forHcl ? { ...body, lifecycle: lifecycleForHcl(body.lifecycle) } : body;
    return { resource: { terraform_data: { [group.name]: written } } };
  }
}

/** Each group, by the member that declares it. */
function groupsIn(stack: TerraformStack): Map<Guard | undefined, Group> {
  const tokens = new TokenResolver(stack);
  const guards = stack.node.findAll().filter((node) => node instanceof Guard);
  const byIdentity = groupBy(
    guards.filter(({ resource }) => resource.count !== 0 && resource.cdktfStack === stack),
    ({ resource, guarded }) =>
      resource.terraformResourceType + JSON.stringify(tokens.resolve(guarded.identity)),
  );
  return new Map(
    [...byIdentity].map(([identity, alike]) => {
      const name = `address_guard_${digest(identity)}${alike.length > 1 ? `_${alike.length}` : ''}`;
      return [alike[0], { name, alike }];
    }),
  );
}

function bodyOf(
  { name, alike }: Group,
  { loss, remedy = 'give renamedFrom the former ID or key' }: Guarded,
) {
  const listOf = (text: (resource: TerraformResource) => string) =>
    alike
      .map(({ resource }) => text(resource))
      .sort()
      .join(', ');
  const input = listOf(addressOf);
  // A guard learns a new address when it is replaced, which each new statement of a move does once.
  const moves = alike
    .flatMap(({ resource, guarded: { movedFrom } }) => [
      ...formerIdsOf(resource),
      movedFrom,
      resource.hasResourceMove(),
    ])
    .filter(Boolean);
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
