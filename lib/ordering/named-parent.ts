import type { TerraformResource, TerraformStack } from 'cdktf';
import type { Inventory } from '../hazards/inventory';
import type { Resource } from '../hazards/resource';
import { callsLeadingTo } from '../terraform/addresses';
import { groupBy } from '../terraform/collections';
import type { Estate } from '../terraform/estate';
import { oncePer } from '../terraform/memoized';
import { isSymbolic, leadingSymbol } from '../terraform/symbols';
import { referencesIn } from '../terraform/syntax/references';
import type { Expression } from '../terraform/syntax/tree';
import { spellingOf } from '../terraform/values';
import { addressOf } from './stack-reader';
import type { Survey } from './survey';

/** What an app shows of the parent that an Azure resource names by a name and its resource group. */
export class NamedParent {
  private readonly child: Resource | undefined;

  constructor(
    private readonly survey: Survey,
    child: TerraformResource,
    private readonly type: string,
    private readonly nameArgument: string,
  ) {
    const { inventory } = survey.readingOf(child.cdktfStack);
    const instances = instancesIn(inventory.resources(child.terraformResourceType));
    this.child = instances.get(addressOf(child))?.[0];
  }

  /** Its address in a stack that creates it. One in another stated subscription does not count. */
  addressIn(stack: TerraformStack): string | undefined {
    const { child, type } = this;
    const { inventory } = this.survey.readingOf(stack);
    if (!child || !inventory.types.has(type)) return undefined;
    const parent = inventory.find(type, child.idByName(type, this.nameArgument));
    if (parent?.block.kind !== 'resource') return undefined;
    const subscriptions = [parent, child].flatMap((each) => each.setting('subscription_id') ?? []);
    const stated = new Set(subscriptions.filter((id) => !isSymbolic(id)));
    return stated.size > 1 ? undefined : parent.instance.address;
  }

  /** The module that cannot be read, from which its name comes. */
  get unreadSource(): string | undefined {
    const calls = callsLeadingTo(leadingSymbol(this.name)?.name ?? '');
    return calls.find((call) => this.child?.inventory.estate.blocks.get(call)?.isUnread);
  }

  /** The module that cannot be read, to which its name is passed. */
  get unreadTaker(): string | undefined {
    return this.child && unreadInputsIn(this.child.inventory).get(this.name);
  }

  private get name(): string {
    return this.child?.text(this.nameArgument) ?? '';
  }
}

const instancesIn = oncePer((resources: readonly Resource[]) =>
  groupBy(resources, ({ address }) => address),
);

/** The root module's calls of modules that cannot be read, by each text that is passed to one. */
const unreadInputsIn = oncePer(({ estate }: Inventory) => {
  const calls = new Map<string | undefined, string>();
  for (const { address, module, isUnread, declaration } of estate.blocks.values()) {
    if (!isUnread || module !== '') continue;
    for (const { value } of declaration?.body.attributes.values() ?? [])
      calls.set(textOf(estate, value), address);
  }
  return calls;
});

/** Text that is written out, or that one reference gives. */
function textOf(estate: Estate, value: Expression): string | undefined {
  if (value.kind === 'literal') return String(value.value);
  const [reference] = referencesIn(value);
  if (!reference?.every((step) => typeof step === 'string' && /^[a-z_][\w-]*$/i.test(step)))
    return undefined;
  return spellingOf(estate.evaluate(`\${${reference.join('.')}}`));
}
