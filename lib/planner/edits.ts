import type { Block, Configuration } from '../terraform/configuration';
import { groupBy } from '../terraform/collections';
import { type JsonObject, objectsIn } from '../terraform/json';
import type { Anchor, Plan } from './plan';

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

/** The configuration as it is once a plan's edits are made. */
export function withEdits(configuration: Configuration, plan: Plan): Configuration {
  const blocks = new Map(configuration.blocks);
  const change = (address: string, edit: (block: Block) => Partial<Block>) => {
    const block = blocks.get(address);
    if (block) blocks.set(address, { ...block, ...edit(block) });
  };

  for (const anchor of plan.anchors) {
    const { address, type } = anchor;
    const dependencies = blocks.get(address)?.dependencies ?? [];
    const body = anchorBody(anchor);
    blocks.set(address, { address, kind: 'resource', type, body, dependencies });
  }
  for (const [address, added] of addedEdges(plan)) {
    change(address, ({ dependencies }) => ({ dependencies: [...dependencies, ...added] }));
  }
  for (const { resource, operation, duration } of plan.timeouts) {
    change(resource, ({ body }) => ({
      body: { ...body, timeouts: { ...objectsIn(body.timeouts)[0], [operation]: duration } },
    }));
  }
  return { ...configuration, blocks };
}
