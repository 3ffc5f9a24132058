import { TerraformElement, type TerraformResource, TerraformStack } from 'cdktf';
import { Construct, type IConstruct } from 'constructs';
import { addressOf, resourcesIn } from '../../ordering/stack-reader';
import { type Checks, isDeferred } from './checks';

/** The option of the constructs whose resources must outlive a refactoring. */
export interface RenamingProps {
  /**
   * The ID that the construct had before, or its former path below the stack after a `/`, such as
   * `'/cluster/apps'`. Emits a `moved` block for each resource. Without it, a new ID deletes them all.
   * @default the construct has kept its ID and its scope
   */
  readonly renamedFrom?: string;
}

const ID = '@renaming';

export function followRenaming(owner: Construct, checks: Checks, props: RenamingProps): void {
  const { renamedFrom } = props;
  if (renamedFrom === undefined) return;
  if (isDeferred(renamedFrom) || !/^([^/]+|(\/[^/]+)+)$/.test(renamedFrom)) {
    const remedy = 'Give the former ID, such as "apps", or a path such as "/cluster/apps".';
    checks.fail('renamedFrom', renamedFrom, remedy);
  }
  const stack = TerraformStack.of(owner);
  const path = renamedFrom.startsWith('/')
    ? renamedFrom.slice(1).split('/')
    : [...idsBelow(stack, owner).slice(0, -1), renamedFrom];
  new Renaming(owner, path);
}

/** The address that a resource had before its construct was renamed, if it has another now. */
export function formerAddressOf(resource: TerraformResource): string | undefined {
  const renamings = resource.node.scopes.map(({ node }) => node.tryFindChild(ID));
  return renamings.find((each) => each instanceof Renaming)?.formerAddressOf(resource);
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

class Renaming extends TerraformElement {
  constructor(
    private readonly owner: Construct,
    private readonly formerPath: readonly string[],
  ) {
    super(owner, ID);
    this.node.addValidation({ validate: () => this.clashes() });
  }

  formerAddressOf(resource: TerraformResource): string | undefined {
    const stack = this.cdktfStack;
    if (resource.friendlyUniqueId !== stack.getLogicalId(resource)) return undefined;
    // The stack derives a logical ID from a path, so a tree of its own stands in for the old one.
    const former = [...this.formerPath, ...idsBelow(this.owner, resource)].reduce<Construct>(
      (scope, id) => new Construct(scope, id),
      undefined as never,
    );
    return `${resource.terraformResourceType}.${stack.getLogicalId(former.node)}`;
  }

  override toTerraform(): object {
    return movedBlocks(this.moves(), false);
  }

  override toHclTerraform(): object {
    return movedBlocks(this.moves(), true);
  }

  private moves(): [string, string][] {
    return resourcesIn(this.owner).flatMap((resource): [string, string][] => {
      const [from, to] = [this.formerAddressOf(resource), addressOf(resource)];
      return from === undefined || from === to ? [] : [[from, to]];
    });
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

function idsBelow(scope: IConstruct, construct: IConstruct): string[] {
  return construct.node.scopes.slice(scope.node.scopes.length).map(({ node }) => node.id);
}
