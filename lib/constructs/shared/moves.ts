import {
  TerraformDataSource,
  TerraformElement,
  TerraformResource,
  type TerraformStack,
} from 'cdktf';
import { TokenResolver } from '../../ordering/token-resolver';
import { blockAddressOf } from '../../terraform/addresses';
import { objectsIn } from '../../terraform/json';

/** Where the `moved` blocks for one type lead: ours, CDKTF's, and those of an override. */
export function moveTargetsIn(stack: TerraformStack, type: string): string[] {
  const fragments = stack.node
    .findAll()
    .filter((node) => TerraformElement.isTerraformElement(node))
    .filter((element) =>
      TerraformResource.isTerraformResource(element)
        ? element.terraformResourceType === type
        : !TerraformDataSource.isTerraformDataSource(element),
    )
    .map((element): unknown => element.toTerraform());
  const blocks = [...fragments, Reflect.get(stack, 'rawOverrides') as unknown].flatMap(
    (fragment) => (fragment as { moved?: unknown }).moved ?? [],
  );
  return objectsIn(new TokenResolver(stack).resolve(blocks)).map(({ to }) =>
    blockAddressOf(to as string),
  );
}
