import { AnnotationMetadataEntryType, App, type TerraformStack } from 'cdktf';
import { annotate } from './annotations';

/** The waits between stacks that we add. Each synthesis takes back those of the one before. */
export class StackDependencies {
  private readonly added = new Map<TerraformStack, Set<TerraformStack>>();

  add(later: TerraformStack, earlier: TerraformStack, message: string): void {
    const ours = this.added.get(later) ?? this.watch(later);
    later.addDependency(earlier);
    ours.add(earlier);
    const isNew = annotate(later, 'info', message);

    // The manifest copies both when a stack is synthesized, which may have happened already.
    const entry = manifestEntryOf(later);
    entry?.dependencies.push(earlier.node.path);
    const level = AnnotationMetadataEntryType.INFO;
    if (isNew) entry?.annotations.push({ constructPath: later.node.path, level, message });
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

export function manifestEntryOf({ node }: TerraformStack) {
  return App.isApp(node.root) ? node.root.manifest.stacks[node.id] : undefined;
}

function remove<T>(list: T[], item: T): void {
  if (list.includes(item)) list.splice(list.indexOf(item), 1);
}
