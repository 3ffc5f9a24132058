import { TerraformElement, type TerraformResource, Token } from 'cdktf';
import { addressOf } from '../../ordering/stack-reader';
import { type Checks, isDeferred } from './checks';
import { formerAddressesOf, movedBlocks, reference } from './renaming';
import { asText } from './tokens';

/** Takes over a resource that already exists. Set one of the two, until it has been applied. */
export interface AdoptionProps {
  /**
   * Its old Terraform address, such as `module.links["raw"].azurerm_x.this`. Emits a `moved` block.
   * @default the resource is new
   */
  readonly movedFrom?: string;
  /**
   * Its ID, when it exists but is not in Terraform's state. Emits an `import` block.
   * @default the resource is new
   */
  readonly importId?: string;
}

const NAME = String.raw`[\p{L}_][\p{L}\p{N}_-]*(\[(\d+|"([^"\\]|\\.)*")\])?`;

export function isAdopted({ movedFrom, importId }: AdoptionProps): boolean {
  return movedFrom !== undefined || importId !== undefined;
}

/** Call it before declaring the resource, so that a refusal leaves nothing behind. */
export function checkAdoption(checks: Checks, type: string, props: AdoptionProps): void {
  const { movedFrom, importId } = props;
  if (importId !== undefined) checks.required('importId', importId, 'Give the ID, or omit it.');
  if (movedFrom === undefined) return;
  if (importId !== undefined) {
    checks.fail('importId', importId, 'A resource is either moved or imported: keep one.');
  }
  const address = new RegExp(String.raw`^(module\.${NAME}\.)*${type}\.${NAME}$`, 'u');
  if (Token.isUnresolved(movedFrom) || !address.test(movedFrom)) {
    const remedy = `Copy the address of a ${type} from \`terraform state list\`.`;
    checks.fail('movedFrom', movedFrom, remedy);
  }
}

/**
 * The name that an imported Azure resource has, or else the stated one. Any other would replace it.
 * @param type such as `Microsoft.Kusto/clusters/managedPrivateEndpoints`
 */
export function adoptedName(
  checks: Checks,
  type: string,
  { importId }: AdoptionProps,
  given: string | undefined,
): string | undefined {
  const stated = asText(given);
  if (importId === undefined) return stated;
  const name = checks.resourceId('importId', importId, type).split('/').at(-1);
  if (isDeferred(name)) return stated;
  if (stated !== undefined && !isDeferred(stated) && stated !== name) {
    checks.fail('name', stated, `importId names "${String(name)}": use that, or omit the name.`);
  }
  return stated ?? name;
}

/** The caller sees to it that nothing else depends on these props, so that they can be removed. */
export function adopt(resource: TerraformResource, props: AdoptionProps): void {
  if (isAdopted(props)) new Adoption(resource, props);
}

/** CDKTF's own `moveFromId` and `importFrom` run `terraform` at synthesis, and fail without it. */
class Adoption extends TerraformElement {
  constructor(
    private readonly resource: TerraformResource,
    private readonly props: AdoptionProps,
  ) {
    super(resource, '@adoption');
  }

  override toTerraform(): object {
    return this.block(false);
  }

  override toHclTerraform(): object {
    return this.block(true);
  }

  private block(forHcl: boolean): object {
    const { resource } = this;
    const { movedFrom, importId } = this.props;
    const address = addressOf(resource);
    if (movedFrom === undefined)
      return { import: [{ id: asText(importId), to: reference(address, forHcl) }] };
    // Terraform follows a chain of moves, but refuses two that end in one place.
    return movedBlocks([[movedFrom, formerAddressesOf(resource)[0] ?? address]], forHcl);
  }
}
