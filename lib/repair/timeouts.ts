import { listed, type Observation } from '../analysis/findings';
import type { Shortfall } from '../analysis/timeouts';
import type { Resource } from '../hazards/resource';
import { safeguardsOf } from '../hazards/safeguards';
import { groupBy, sortedUnique } from '../terraform/collections';
import type { TimeoutEdit } from './edits';
import type { Order } from './order';

const BY_HAND =
  'Set the timeouts by hand, and read the plan before you apply it. This provider plans an update ' +
  'for them, which would have a data source read late or another resource replaced.';

/** Sets the timeouts that are unset. One that the user chose is reported, never changed. */
export function setTimeouts(
  shortfalls: readonly Shortfall[],
  order: Order,
): { observations: Observation[]; edits: TimeoutEdit[] } {
  const isHarmful = (resource: Resource) =>
    isUpdatedByTimeouts(resource) && order.watchers.noticesUpdate(resource.address);
  const canEdit = (resource: Resource) => order.canEdit(resource.address) && !isHarmful(resource);

  // In HCL a module gets one finding. In JSON each block is a construct, and gets its own.
  const alike = groupBy(shortfalls, ({ resource, resource: { block }, text }) => {
    const isHcl = block.declaration?.file.language === 'hcl';
    return String([isHcl ? block.module : block.address, text, isHarmful(resource)]);
  });
  return {
    observations: [...alike.values()].map((same) => {
      const resources = same.map(({ resource }) => resource);
      const observation = describe(same);
      if (!observation.repairable) return observation;
      const remedy = resources.some(isHarmful) ? BY_HAND : undefined;
      return { ...observation, remedy, repairable: resources.every(canEdit) };
    }),
    edits: shortfalls
      .filter(({ resource }) => canEdit(resource))
      .flatMap(({ resource, unset }) =>
        unset.map((timeout) => ({
          ...timeout,
          resource: resource.address,
          plansUpdate: isUpdatedByTimeouts(resource) || undefined,
        })),
      ),
  };
}

/** azapi plans an update for a new `timeouts` block (Azure/terraform-provider-azapi#878). */
function isUpdatedByTimeouts(resource: Resource): boolean {
  return safeguardsOf(resource) !== undefined;
}

function describe(same: readonly Shortfall[]): Observation {
  const resources = sortedUnique(same.map(({ resource }) => resource.address));
  const who = resources.length > 1 ? `Each of ${listed(resources)}` : listed(resources);
  const { text = '', unset = [] } = same[0] ?? {};
  if (unset.length === 0)
    return { resources, problem: `${who} allows ${text}.`, repairable: false };
  const problem =
    `${who} has the default timeouts and needs ${text}. ` +
    'A new timeout reaches an existing resource only with its next real update.';
  return { resources, problem, repairable: true };
}
