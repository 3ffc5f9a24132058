import { TerraformElement, type TerraformResource, Token } from 'cdktf';
import type { Checks } from './checks';

/** Takes over a resource that already exists. Set one of the two. */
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
    return this.block((address) => address);
  }

  override toHclTerraform(): object {
    return this.block((value) => ({ value, type: 'reference' }));
  }

  private block(reference: (address: string) => unknown): object {
    const { movedFrom, importId } = this.props;
    const address = `${this.resource.terraformResourceType}.${this.resource.friendlyUniqueId}`;
    const to = reference(address);
    if (movedFrom === undefined) return { import: [{ id: importId, to }] };
    return movedFrom === address ? {} : { moved: [{ from: reference(movedFrom), to }] };
  }
}
