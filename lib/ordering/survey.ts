import { type TerraformResource, TerraformStack } from 'cdktf';
import type { IConstruct } from 'constructs';
import { providers } from '../providers';
import { ModuleReader } from '../sources/module-reader';
import { blockAddressOf } from '../terraform/addresses';
import { Inventory, remoteStateName } from '../hazards/inventory';
import type { Finding } from '../analysis/assessment';
import type { Resource } from '../hazards/resource';
import { isSuppressed } from '../hazards/suppressions';
import { type Deployment, namedIn } from '../review/driver';
import { estateOfStack } from './stack-estate';
import type { StackReading } from './stack-reader';

interface Surveyed extends StackReading {
  readonly inventory: Inventory;
}

/** The stacks of an app during one synthesis. Each is read when it is first needed. */
export class Survey implements Deployment {
  readonly stacks: readonly TerraformStack[];
  private readonly stacksByName = new Map<string, TerraformStack>();
  private readonly modules = new ModuleReader();
  private readonly readings = new Map<TerraformStack, Surveyed>();

  constructor(
    root: IConstruct,
    private readonly read: (stack: TerraformStack) => StackReading,
  ) {
    this.stacks = stacksIn(root);
    for (const stack of this.stacks) this.stacksByName.set(remoteStateName(stack.node.path), stack);
    for (const stack of this.stacks) this.stacksByName.set(stack.node.path, stack);
  }

  stackNamed(name: string): TerraformStack | undefined {
    return this.stacksByName.get(name);
  }

  readingOf(stack: TerraformStack): Surveyed {
    return this.readings.get(stack) ?? this.update(stack, this.read(stack));
  }

  /** A stack that was read before its turn is read again, since its Aspects may have changed it. */
  update(stack: TerraformStack, reading: StackReading): Surveyed {
    const estate = estateOfStack(
      stack,
      reading.documents,
      this.modules,
      (name) => this.inventoryNamed(name)?.estate,
    );
    const inventory = new Inventory(estate, providers, (name) => this.inventoryNamed(name));
    const surveyed = { ...reading, inventory };
    this.readings.set(stack, surveyed);
    return surveyed;
  }

  inventories(): Inventory[] {
    return this.stacks.map((stack) => this.readingOf(stack).inventory);
  }

  /** The stacks that each one is deployed after. */
  dependencies(): Map<string, string[]> {
    const pathOf = ({ node }: TerraformStack) => node.path;
    return new Map(this.stacks.map((stack) => [pathOf(stack), stack.dependencies.map(pathOf)]));
  }

  isSuppressed(finding: Finding): boolean {
    const named = namedIn(finding, (name) => this.inventoryNamed(name));
    return named.some((resource) => isSuppressed(finding.rule, resource));
  }

  constructOf({ inventory, address }: Resource): TerraformResource | undefined {
    return this.constructAt(inventory.name, address);
  }

  /** The constructs that a finding is about, in the order of its resources. */
  constructsIn({ resources, stacks }: Finding): TerraformResource[] {
    const constructs: TerraformResource[] = [];
    for (const address of resources) {
      for (const name of stacks) {
        const construct = this.constructAt(name, address);
        if (construct) constructs.push(construct);
      }
    }
    return constructs;
  }

  private inventoryNamed(name: string): Inventory | undefined {
    const stack = this.stackNamed(name);
    return stack && this.readingOf(stack).inventory;
  }

  private constructAt(stackName: string, address: string): TerraformResource | undefined {
    const stack = this.stackNamed(stackName);
    return stack && this.readingOf(stack).resources.get(blockAddressOf(address));
  }
}

export function stacksIn(root: IConstruct): TerraformStack[] {
  return root.node.findAll().filter((node) => TerraformStack.isStack(node));
}
