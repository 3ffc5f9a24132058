import type { TerraformResource, TerraformStack } from 'cdktf';
import { Construct, type IConstruct } from 'constructs';
import { addressOf, resourcesIn } from '../../ordering/stack-reader';
import { type Checks, isDeferred } from './checks';
import { Helper } from './moves';

/** The option that lets a construct's resources outlive a refactoring. */
export interface RenamingProps {
  /**
   * The ID that the construct had before, or its former path below the stack after a `/`, such as
   * `'/cluster/apps'`. Emits a `moved` block for each resource. Without it, a new ID deletes them all.
   * @default the construct has kept its ID and its scope
   */
  readonly renamedFrom?: string;
}

/** The same option, for a member that a construct knows by a key. */
export interface KeyRenamingProps {
  /**
   * The key that it had before. Emits a `moved` block, and it keeps its name in Azure.
   * @default it has kept its key
   */
  readonly renamedFrom?: string;
}

/** The IDs from the stack down to a construct. */
type Path = readonly string[];

const ID = '@renaming';

export function followRenaming(owner: Construct, checks: Checks, props: RenamingProps): void {
  const { renamedFrom } = props;
  if (renamedFrom === undefined) return;
  if (isDeferred(renamedFrom) || !/^([^/]+|(\/[^/]+)+)$/.test(renamedFrom)) {
    const remedy = 'Give the former ID, such as "apps", or a path such as "/cluster/apps".';
    checks.fail('renamedFrom', renamedFrom, remedy);
  }
  addFormerId(owner, renamedFrom);
}

/** Moves the resources in a construct from where they were under another ID, or a `/path`. */
export function addFormerId(owner: Construct, formerId: string): void {
  (renamingOf(owner) ?? new Renaming(owner)).formerIds.add(formerId);
}

/**
 * The other addresses that a resource may have in state, oldest first. Where both a construct and
 * a key in it were renamed, an environment may have applied either renaming, or neither.
 */
export function formerAddressesOf(resource: TerraformResource): string[] {
  const stack = resource.cdktfStack;
  const scopes = resource.node.scopes.slice(stack.node.scopes.length);
  if (!scopes.some(renamingOf) || resource.friendlyUniqueId !== stack.getLogicalId(resource))
    return [];

  let paths: Path[] = [[]];
  for (const scope of scopes) {
    paths = [...(renamingOf(scope)?.formerIds ?? []), scope.node.id].flatMap((id) =>
      id.startsWith('/') ? [id.slice(1).split('/')] : paths.map((path) => [...path, id]),
    );
  }
  const addresses = paths.map(
    (path) => `${resource.terraformResourceType}.${logicalIdAt(stack, path)}`,
  );
  return [...new Set(addresses)].filter((address) => address !== addressOf(resource));
}

/** A `moved` block for each pair of addresses, in the form that either syntax takes. */
export function movedBlocks(
  moves: readonly (readonly [string, string])[],
  forHcl: boolean,
): object {
  const moved = moves
    .filter(([from, to]) => from !== to)
    .map(([from, to]) => ({ from: reference(from, forHcl), to: reference(to, forHcl) }));
  return moved.length > 0 ? { moved } : {};
}

export function reference(address: string, forHcl: boolean): unknown {
  return forHcl ? { value: address, type: 'reference' } : address;
}

class Renaming extends Helper {
  readonly formerIds = new Set<string>();

  constructor(private readonly owner: Construct) {
    super(owner, ID);
    this.node.addValidation({ validate: () => this.clashes() });
  }

  override toTerraform(): object {
    return movedBlocks(this.moves(), false);
  }

  override toHclTerraform(): object {
    return movedBlocks(this.moves(), true);
  }

  /** Terraform follows a chain of moves, but refuses two that end in one place. */
  private moves(): [string, string][] {
    return resourcesIn(this.owner)
      .filter(({ node }) => node.scopes.findLast(renamingOf) === this.owner)
      .flatMap((resource) =>
        formerAddressesOf(resource).map((from, index, all): [string, string] => [
          from,
          all[index + 1] ?? addressOf(resource),
        ]),
      );
  }

  private clashes(): string[] {
    const left = new Set(this.moves().map(([from]) => from));
    const heir = resourcesIn(this.cdktfStack).find((resource) => left.has(addressOf(resource)));
    if (!heir) return [];
    return [
      `renamedFrom names the place of ${heir.node.path}, which is still declared. ` +
        'Apply the renaming and remove renamedFrom before another construct takes the old ID.',
    ];
  }
}

function renamingOf({ node }: IConstruct): Renaming | undefined {
  const child = node.tryFindChild(ID);
  return child instanceof Renaming ? child : undefined;
}

/** The stack derives a logical ID from a path, so a tree of its own stands in for the old one. */
function logicalIdAt(stack: TerraformStack, path: Path): string {
  const former = path.reduce<Construct>(
    (scope, id) => new Construct(scope, id),
    undefined as never,
  );
  return stack.getLogicalId(former.node);
}
