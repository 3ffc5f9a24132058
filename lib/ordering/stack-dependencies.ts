import type { TerraformStack } from 'cdktf';
import { annotate } from './annotations';
import { manifestEntryOf } from './manifest';

/** The waits between stacks that we add. Each synthesis takes back those of the one before. */
export class StackDependencies {
  private readonly added = new Map<TerraformStack, Set<TerraformStack>>();

  add(later: TerraformStack, earlier: TerraformStack, message: string): void {
    const ours = this.added.get(later) ?? this.watch(later);
    later.addDependency(earlier);
    ours.add(earlier);
    annotate(later, 'info', message);
    manifestEntryOf(later)?.dependencies.push(earlier.node.path);
  }

  /** Left in place, they would count as the user's own, and could not follow a change. */
  takeBack(): void {
    for (const [later, ours] of this.added) {
      for (const earlier of ours) {
        remove(later.dependencies, earlier);
        remove(manifestEntryOf(later)?.dependencies ?? [], earlier.node.path);
      }
      ours.clear();
    }
  }

  /** A wait that the user asks for afterwards is theirs, and stays. */
  private watch(stack: TerraformStack): Set<TerraformStack> {
    const ours = new Set<TerraformStack>();
    this.added.set(stack, ours);
    const addDependency = stack.addDependency.bind(stack);
    stack.addDependency = (earlier) => {
      ours.delete(earlier);
      addDependency(earlier);
    };
    return ours;
  }
}

function remove<T>(list: T[], item: T): void {
  if (list.includes(item)) list.splice(list.indexOf(item), 1);
}
