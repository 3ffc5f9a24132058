// Builds the analysis's input from Terraform JSON, with no CDKTF and no built-in rule.
import { addedEdges, anchorBody } from '../../lib/repair/edits';
import { Inventory } from '../../lib/hazards/inventory';
import type { Json, JsonObject } from '../../lib/terraform/json';
import type { Proposal } from '../../lib/repair/edits';
import { propose } from '../../lib/repair/propose';
import type { ProposalOptions } from '../../lib/repair/propose';
import type { Resource } from '../../lib/hazards/resource';
import { mustFollow, takesTurns } from '../../lib/hazards/rule';
import type { Check, MustFollowProps, Rule, TakesTurnsProps } from '../../lib/hazards/rule';
import { providers } from '../../lib/providers';
import { estateOfJson, estatesOfJson } from '../support/estates';

/** Bodies by address: `job.a`, `data.job.a`, `local.x`, `var.x`, `provider.azurerm.ALIAS` and so on. */
export type Blocks = Record<string, Json>;

const SECTIONS: Record<string, string> = {
  local: 'locals',
  var: 'variable',
  module: 'module',
  output: 'output',
  provider: 'provider',
};

function documentOf([address, body]: [string, Json]): JsonObject {
  const [first = '', second = '', third = ''] = address.split('.');
  if (first === 'terraform') return { terraform: body };
  if (first === 'data') return { data: { [second]: { [third]: body } } };
  const section = SECTIONS[first];
  return section
    ? { [section]: { [second]: body } }
    : { resource: { [first]: { [second]: body } } };
}

const documentsOf = (blocks: Blocks) => Object.entries(blocks).map(documentOf);

export function inventoryOf(blocks: Blocks): Inventory {
  return new Inventory(estateOfJson(documentsOf(blocks)), providers);
}

export function inventoriesOf(stacks: Record<string, Blocks>): Inventory[] {
  return Inventory.ofStacks(
    estatesOfJson(
      Object.fromEntries(
        Object.entries(stacks).map(([name, blocks]) => [name, documentsOf(blocks)]),
      ),
    ),
    providers,
  );
}

export function ruleOf(id: string, ...checks: Check[]): Rule {
  return { id, severity: 'error', cause: 'Because.', remedy: 'Mend it.', checks };
}

export const parentOf = (resource: Resource) => resource.texts('parent');

/** Every `job` takes turns on its `parent`. */
export function turns(more?: Partial<TakesTurnsProps>): Rule {
  return ruleOf('turns', takesTurns({ members: { job: parentOf }, ...more }));
}

/** Every `report` follows each `job` of its `parent`. */
export function follows(more?: Partial<MustFollowProps>): Rule {
  return ruleOf(
    'follows',
    mustFollow({ dependents: { report: parentOf }, prerequisites: { job: parentOf }, ...more }),
  );
}

export function planOf(blocks: Blocks, rules = [turns()], options?: ProposalOptions): Proposal {
  return propose(inventoryOf(blocks), rules, options);
}

/** Jobs on one parent, named by single letters. */
export function jobs(letters: string, body: JsonObject = {}): Blocks {
  return Object.fromEntries([...letters].map((name) => [`job.${name}`, { parent: 'p', ...body }]));
}

export const CREATE_FIRST = { lifecycle: { create_before_destroy: true } };

/** The added edges as `job.b -> job.a`. An anchor goes by its role alone. */
export function edgesOf({ waits }: Pick<Proposal, 'waits'>): string[] {
  const short = (address: string) => /safe_order_([a-z]+)_/.exec(address)?.[1] ?? address;
  return waits
    .filter(({ added }) => added)
    .map(({ resource, waitsFor }) => `${short(resource)} -> ${short(waitsFor)}`)
    .sort();
}

/** The blocks as they are once a plan's edits are made. */
export function repairedBy(blocks: Blocks, result: Proposal): Blocks {
  const repaired = { ...blocks };
  for (const anchor of result.anchors) repaired[anchor.address] = anchorBody(anchor);
  for (const [address, edges] of addedEdges(result)) {
    const body = repaired[address] as { depends_on?: string[] };
    repaired[address] = { ...body, depends_on: [...(body.depends_on ?? []), ...edges] };
  }
  for (const { resource, operation, duration } of result.timeouts) {
    const body = repaired[resource] as { timeouts?: JsonObject };
    repaired[resource] = { ...body, timeouts: { ...body.timeouts, [operation]: duration } };
  }
  return repaired;
}
