import type { Instance } from '../../terraform/estate';
import { blocksIn } from '../../terraform/modules/module';
import { asReference } from '../../terraform/syntax/references';
import type { Expression } from '../../terraform/syntax/tree';

/** Whether `ignore_changes` covers a path without indexes, such as `default_node_pool.node_count`. */
export function ignoresChanges({ block: { declaration } }: Instance, path: string): boolean {
  const lifecycles = declaration ? blocksIn(declaration.body, 'lifecycle') : [];
  return lifecycles
    .flatMap(({ body }) => body.attributes.get('ignore_changes')?.value ?? [])
    .flatMap((value) => (value.kind === 'tuple' ? value.items : value))
    .map(pathOf)
    .some((ignored) => ignored === 'all' || `${path}.`.startsWith(`${ignored}.`));
}

/** JSON has the reference as text. */
function pathOf(item: Expression): string {
  const steps = item.kind === 'literal' ? String(item.value).split(/[.[\]"]+/) : asReference(item);
  return (steps ?? []).filter((step) => !/^\d*$/.test(String(step))).join('.');
}
