// Runs rules over root modules. The command and the Aspect both come through here.
import type { Finding } from '../analysis/assessment';
import { isOrderCheck } from '../hazards/hazard';
import type { Inventory } from '../hazards/inventory';
import { structuralRules } from '../hazards/structural-rules';
import type { Rule } from '../hazards/rule';
import type { Addressed } from '../hazards/suppressions';
import { proposeForStacks, type StackProposal, type StackWording } from '../repair/between-stacks';
import type { Proposal } from '../repair/edits';
import { propose, type ProposalOptions } from '../repair/propose';
import { blockAddressOf } from '../terraform/addresses';
import { groupBy } from '../terraform/collections';

/** Root modules that can be applied at the same time, such as the stacks of an app. */
export interface Deployment {
  inventories(): readonly Inventory[];
  /** For each by name, those that are applied before it. */
  dependencies(): ReadonlyMap<string, readonly string[]>;
  readonly wording?: StackWording;
}

/** Some rules, and how to run them. */
export interface Run extends Omit<ProposalOptions, 'reserved'> {
  readonly rules: readonly Rule[];
}

/** @param later the rules of runs still to come, for whose edges this one leaves room */
export function runWithin(
  inventory: Inventory,
  { rules, ...options }: Run,
  later: readonly (readonly Rule[])[] = [],
): Proposal {
  const { after, canEdit } = options;
  const reserved = later.flatMap(
    (theirs) => propose(inventory, theirs, { after, canEdit, only: isOrderCheck }).waits,
  );
  return propose(inventory, rules, { ...options, reserved });
}

export function runBetween(
  deployment: Deployment,
  { rules, ...options }: Run,
  later: readonly (readonly Rule[])[] = [],
): StackProposal {
  const proposeWith = (some: readonly Rule[], how: ProposalOptions) =>
    proposeForStacks(
      deployment.inventories(),
      deployment.dependencies(),
      some,
      how,
      deployment.wording,
    );
  const reserved = later.flatMap((theirs) => proposeWith(theirs, { only: isOrderCheck }).waits);
  return proposeWith(rules, { ...options, reserved });
}

/** A resource that a finding names. */
export interface Named extends Addressed {
  readonly stack: string;
}

export function namedIn(
  { resources, stacks }: Finding,
  inventoryNamed: (stack: string) => Inventory | undefined,
): Named[] {
  return stacks.flatMap((stack) => {
    const blocks = inventoryNamed(stack)?.estate.blocks;
    return resources.map((address) => ({
      stack,
      address,
      block: blocks?.get(blockAddressOf(address)),
    }));
  });
}

/**
 * The resources that a rule would report if nothing suppressed it. A suppression that covers none of
 * them has outlived its hazard, and would hide the next one. Returns nothing where that cannot be told.
 */
export type Spared = (rule: string) => readonly Named[] | undefined;

export function sparedIn(deployment: Deployment, rules: readonly Rule[]): Spared {
  const inventories = rules.length > 0 ? deployment.inventories() : [];
  const byName = new Map(inventories.map((inventory) => [inventory.name, inventory]));
  const run = { rules, findingsOnly: true, overrulesSuppression: () => true };
  const findings = [
    ...inventories.map((inventory) => runWithin(inventory, run)),
    ...(inventories.length > 1 ? [runBetween(deployment, run)] : []),
  ].flatMap(({ findings, undecided, advice }) => [...findings, ...undecided, ...advice]);
  const byRule = groupBy(findings, ({ rule }) => rule);
  return (rule) =>
    // These follow from the edits of other rules.
    structuralRules.some(({ id }) => id === rule)
      ? undefined
      : (byRule.get(rule) ?? []).flatMap((each) => namedIn(each, (name) => byName.get(name)));
}
