import { Inventory } from '../hazards/inventory';
import { providers } from '../providers';
import type { Settings } from '../sources/settings';
import { typingErrorsIn } from '../sources/unmatched-rules';
import { unlessRefused } from '../terraform/input-error';
import type { Configuration } from './engine/configuration';

/** Warnings about the user's rules. A mistyped one holds nothing, and writes can then be lost. */
export function typingErrorsOf(
  { path = '', rules }: Settings,
  configuration: Configuration,
): string[] {
  const estate = rules.length > 0 ? configuration.estate : undefined;
  if (!estate) return [];
  const inventories = [new Inventory(estate, providers)];
  return (unlessRefused(() => typingErrorsIn(rules, inventories, path)) ?? []).map(
    (each) => `${path}: ${each}`,
  );
}
