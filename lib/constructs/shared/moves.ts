import {
  TerraformDataSource,
  TerraformElement,
  TerraformResource,
  type TerraformStack,
} from 'cdktf';
import { TokenResolver } from '../../ordering/token-resolver';
import { blockAddressOf } from '../../terraform/addresses';
import { objectsIn } from '../../terraform/json';
import { Renaming } from './renaming';

/** Where the `moved` blocks for one type lead: `movedFrom`, CDKTF's and an override's, but not `renamedFrom`. */
export function adoptedIn(stack: TerraformStack, type: string): string[] {
  const fragments = stack.node
    .findAll()
    .filter((node) => TerraformElement.isTerraformElement(node))
    .filter((element) =>
      TerraformResource.isTerraformResource(element)
        ? element.terraformResourceType === type
        : !TerraformDataSource.isTerraformDataSource(element) && !(element instanceof Renaming),
    )
    .map((element): unknown => element.toTerraform());
  const blocks = [...fragments, Reflect.get(stack, 'rawOverrides') as unknown].flatMap(
    (fragment) => (fragment as { moved?: unknown }).moved ?? [],
  );
  return objectsIn(new TokenResolver(stack).resolve(blocks)).map(({ to }) =>
    blockAddressOf(to as string),
  );
}
