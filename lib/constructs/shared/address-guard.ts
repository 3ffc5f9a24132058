// Terraform knows a resource by its address, so under a new construct ID or key it deletes the old
// object while it creates the new one. Where the two are the same thing, that is never what the user
// meant. A guard is a `terraform_data` with an instance for each thing, which remembers its address.
// It learns a new one only in a plan that moves the thing from the address that it really had.
import type { TerraformResource, TerraformStack } from 'cdktf';
import { Construct } from 'constructs';
import { type Ordered, StackOrdering } from '../../ordering/stack-ordering';
import { addressOf } from '../../ordering/stack-reader';
import { TokenResolver } from '../../ordering/token-resolver';
import { groupBy } from '../../terraform/collections';
import { memoized, oncePer } from '../../terraform/memoized';
import { digest } from '../../terraform/symbols';
import { lifecycleForHcl } from './lifecycle';
import { Helper } from './moves';
import { formerAddressesOf } from './renaming';
import { isInTree } from './tree';
import { guardUpgrade } from './upgrade-guard';

export interface Guarded {
  /** The things of one type in one parent share a guard, and must agree on `loss` and `remedy`. */
  readonly parent?: string;
  /** What makes it the same thing under another address. A short digest of it is public: no secrets. */
  readonly identity: unknown;
  /** Ends the sentence "This plan would …". */
  readonly loss: string;
  /** A further sentence, where `renamedFrom` is not the only way to keep it. */
  readonly remedy?: string;
  readonly movedFrom?: string;
}

interface Entry {
  readonly resource: TerraformResource;
  readonly guarded: Guarded;
}

/** By the key of their instance of the guard. */
type Things = ReadonlyMap<string, readonly Entry[]>;

const HOME = '@address-guards';

const entriesOf = oncePer<TerraformStack, Entry[]>(() => []);

/** Stops a plan in which the resource has a new address and nothing moves it there. It may have several identities. */
export function guardAddress(resource: TerraformResource, guarded: Guarded): void {
  entriesOf(resource.cdktfStack).push({ resource, guarded });
  const ordering = StackOrdering.of(resource.cdktfStack);
  ordering.beforeOrdering(declareGuards);
  ordering.afterOrdering(guardQueues);
}

function guardQueues({ stack, queues }: Ordered): void {
  const guarded = new Set(entriesOf(stack).map(({ resource }) => resource));
  guardUpgrade(
    stack,
    queues.filter(({ members }) => members.some((member) => guarded.has(member))),
  );
}

function declareGuards(stack: TerraformStack): void {
  stack.node.tryRemoveChild(HOME);
  const home = new Construct(stack, HOME);
  const tokens = new TokenResolver(stack);
  const spell = (value: unknown) => JSON.stringify(tokens.resolve(value ?? ''));
  const spellParent = memoized(spell);
  const byParent = groupBy(
    entriesOf(stack).filter(({ resource }) => resource.count !== 0 && isInTree(resource)),
    ({ resource, guarded }) => resource.terraformResourceType + spellParent(guarded.parent),
  );
  for (const [parent, entries] of byParent) {
    const byIdentity = groupBy(entries, ({ guarded }) => digest(spell(guarded.identity)));
    // Things that look alike share an instance, which starts anew when their number changes.
    const things = new Map(
      Array.from(byIdentity, ([id, alike]) => [`${id}-${alike.length}`, alike]),
    );
    const [name, register] = [
      `address_guard_${digest(parent)}`,
      `address_guard_list_${digest(parent)}`,
    ];
    new Part(home, register, () => registerOf(things));
    new Part(home, name, () => guardOf(name, register, things));
  }
}

type Body = Readonly<Record<string, unknown>>;

class Part extends Helper {
  constructor(
    scope: Construct,
    name: string,
    private readonly body: () => Body & { readonly lifecycle?: Body },
  ) {
    super(scope, name);
  }

  override toTerraform(): object {
    return this.block((lifecycle) => lifecycle);
  }

  override toHclTerraform(): object {
    return this.block(lifecycleForHcl);
  }

  private block(write: typeof lifecycleForHcl): object {
    // Nothing waits for a guard, so the analysis is spared it.
    if (!StackOrdering.of(this).estate) return {};
    const { lifecycle, ...rest } = this.body();
    const body = lifecycle ? { ...rest, lifecycle: write(lifecycle) } : rest;
    return { resource: { terraform_data: { [this.node.id]: body } } };
  }
}

/** Always holds the present addresses. So the plan that moves a thing takes its former one out. */
function registerOf(things: Things) {
  const entries = Array.from(things, ([key, alike]) => {
    const places = alike.map(({ resource }) => `"${key} ${addressOf(resource)}" = true`);
    return `"${key}" = tomap({${places.sort().join(', ')}})`;
  });
  return { input: `\${tomap({${entries.sort().join(', ')}})}` };
}

function guardOf(name: string, register: string, things: Things) {
  const [[first] = []] = things.values();
  const instances = Array.from(things, ([key, alike]) => {
    const addresses = alike.map(({ resource }) => addressOf(resource)).sort();
    return `"${key}" = "${addresses.join(', ')}"`;
  });
  // An address that the register has never held replaces nothing, so the old one is still remembered.
  const departures = Array.from(things, ([key, alike]) =>
    alike
      .flatMap(statedOrigins)
      .map((former) => `terraform_data.${register}.input[each.key]["${key} ${former}"]`),
  ).flat();
  const error_message = [
    '${each.value} was ${self.input} in the last apply.',
    `Under its new ID or key, this plan would ${first?.guarded.loss}.`,
    'To keep it, give renamedFrom the former ID or key, as the code had it, and see that the plan shows a move.',
    first?.guarded.remedy ?? [],
    'To go ahead all the same, remove it in one apply and add it in the next.',
    'If a moved block of yours covers it, plan with',
    `-replace='terraform_data.${name}[\${jsonencode(each.key)}]'.`,
  ];
  return {
    // One expression is far quicker to synthesize than a map of many entries.
    for_each: `\${{${instances.sort().join(', ')}}}`,
    input: '${each.value}',
    lifecycle: {
      ignore_changes: 'all',
      ...(departures.length > 0 && { replace_triggered_by: departures }),
      postcondition: [
        {
          condition: '${self.input == each.value}',
          error_message: error_message.flat().join(' '),
        },
      ],
    },
  };
}

/** Where the code says that it was. No construct has had an address in a module, or one with a key. */
function statedOrigins({ resource, guarded }: Entry): string[] {
  const move = resource.hasResourceMove();
  return [...formerAddressesOf(resource), guarded.movedFrom, move && 'from' in move && move.from]
    .filter((address) => typeof address === 'string')
    .filter((address) => /^\w+\.[^.[]+$/.test(address));
}
