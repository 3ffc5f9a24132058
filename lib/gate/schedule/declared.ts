// A second engine costs time and memory. The source often shows that no rule could use its plan.
import type { OrderCheck } from '../../hazards/hazard';
import { Inventory } from '../../hazards/inventory';
import { providers } from '../../providers';
import type { Estate } from '../../terraform/estate';

/** What the source declares. Where that is not known, anything may be there. */
export class Declared {
  private read?: { readonly inventory?: Inventory };

  constructor(private readonly source: () => Estate | undefined) {}

  mayHave(type: string): boolean {
    return type === '*' || (this.inventory?.types.has(type) ?? true);
  }

  /** Whether a create or an update of a type may have to wait for something under a check. */
  mayHavePrerequisite({ anyType, prerequisites }: OrderCheck, type: string): boolean {
    const { inventory } = this;
    if (inventory && anyType && !anyType(inventory).includes(type)) return false;
    return prerequisites.types.some((each) => this.mayHave(each));
  }

  private get inventory(): Inventory | undefined {
    if (!this.read) {
      const estate = this.source();
      const tells = estate && !hasGenericResource(estate) && !readsDuringApply(estate);
      this.read = { inventory: tells ? new Inventory(estate, providers) : undefined };
    }
    return this.read.inventory;
  }
}

/** Only its values say which type it stands for. */
function hasGenericResource({ blocks }: Estate): boolean {
  return [...blocks.values()].some(({ type }) => type in (providers.equivalents ?? {}));
}

/**
 * A second try needs the plan, which is then made halfway through the apply. That fails if it must
 * read a data source which the first engine has not read yet.
 */
function readsDuringApply({ blocks }: Estate): boolean {
  const reached = new Set(
    [...blocks.values()].filter(({ kind }) => kind === 'data' || kind === 'ephemeral'),
  );
  for (const { dependencies } of reached)
    for (const block of dependencies.flatMap((address) => blocks.get(address) ?? []))
      reached.add(block);
  return [...reached].some(({ kind }) => kind === 'resource');
}
