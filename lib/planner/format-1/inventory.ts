import { Inventory } from '../inventory';

const readings = new WeakMap<Inventory, Inventory>();

/** A stack as state format 1 read it. It serves only to name anchors. */
export function inFormat1(inventory: Inventory): Inventory {
  const { format1, safeguardsOf } = inventory.providers;
  const reading =
    readings.get(inventory) ?? new Inventory(inventory.estate, { ...format1, format1, safeguardsOf });
  readings.set(inventory, reading);
  return reading;
}
