import { groupBy } from '../terraform/collections';
import type { JsonObject } from '../terraform/json';
import type { Anchor, Plan } from '../analysis/plan';

/** An anchor in Terraform's JSON syntax, without its edges. */
export function anchorBody({ argument, value, createBeforeDestroy }: Anchor): JsonObject {
  const lifecycle = createBeforeDestroy ? { lifecycle: { create_before_destroy: true } } : {};
  return { [argument]: value, ...lifecycle };
}

/** The `depends_on` entries to add, by resource. */
export function addedEdges({ waits }: Pick<Plan, 'waits'>): Map<string, string[]> {
  const added = groupBy(
    waits.filter((wait) => wait.added),
    ({ resource }) => resource,
  );
  return new Map([...added].map(([node, edges]) => [node, edges.map(({ waitsFor }) => waitsFor)]));
}
