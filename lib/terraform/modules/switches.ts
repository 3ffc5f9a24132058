// Blocks that have no instance, and the variables whose defaults may be the cause.
import { parseAddress } from '../addresses';
import type { Estate } from '../estate';
import { referredToBy } from './dependencies';
import type { Calls } from './estate-builder';

const DECIDERS = ['count', 'for_each', 'lifecycle'];

/** The addresses of the resources that have no instance. */
export function switchedOffIn(estate: Estate): Set<string> {
  const off = new Set<string>();
  for (const { kind, address } of estate.blocks.values()) if (kind === 'resource') off.add(address);
  for (const { block } of estate.instances('*')) off.delete(block.address);
  return off;
}

/** The names of the root module's variables that decide whether any of some blocks has an instance. */
export function switchesOf(addresses: Iterable<string>, { blocks }: Estate, calls: Calls) {
  const callAt = new Map(calls.map((call) => [call.prefix, call]));
  const read = new Set(addresses);
  const switches = new Set<string>();
  for (const address of read) {
    const block = blocks.get(address);
    const call = block && callAt.get(block.module);
    if (!call || !block.declaration) continue;
    const { kind, module, declaration, dependencies, caller } = block;
    if (kind === 'variable' && module === '') switches.add(parseAddress(address).name);
    const isValue = ['variable', 'local', 'output'].includes(kind);
    const deciders = isValue
      ? dependencies
      : DECIDERS.flatMap((name) => referredToBy(declaration.body, name, call));
    for (const next of deciders) read.add(next);
    if (caller) read.add(caller.address);
  }
  return switches;
}
