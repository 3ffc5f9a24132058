import type { Block, Configuration } from '../terraform/configuration';
import { objectsIn } from '../terraform/json';
import { SUPPRESSIONS } from '../terraform/suppressions';
import { builtInRules } from '../providers/index';
import { ruleWithId } from './catalogue';
import { InputError } from '../terraform/input-error';

/** A decision to live with a hazard. The resources that it covers are neither reported nor repaired. */
export interface Suppression {
  readonly rule: string;
  readonly reason: string;
  /** A resource, a block with all its instances, or a module. Absent: everything. */
  readonly address?: string;
}

// An instance's key is quoted, and may hold any character.
const IGNORE = /^([^@=]+)(?:@((?:[^="]|"(?:[^"\\]|\\.)*")+))?=(.*)$/s;

/** Reads the value of `--ignore`. */
export function parseIgnore(text: string): Suppression {
  const [, rule, address, reason = ''] = IGNORE.exec(text) ?? [];
  if (rule === undefined || reason.trim() === '') {
    throw new InputError(
      `--ignore ${text} needs a reason. Write 'RULE=REASON' or 'RULE@ADDRESS=REASON'.`,
    );
  }
  const { id } = ruleWithId(rule.trim(), builtInRules);
  return { rule: id, reason: reason.trim(), address: address?.trim() };
}

export function covers({ address }: Suppression, block: Block): boolean {
  if (block.kind !== 'resource') return false;
  if (address === undefined || address === block.address) return true;
  return block.address.startsWith(`${address}.`) || block.address.startsWith(`${address}[`);
}

/** Marks resources as `SafeOrdering` does, so that both kinds of suppression mean the same. */
export function withSuppressions(
  configuration: Configuration,
  suppressions: readonly Suppression[],
): Configuration {
  if (suppressions.length === 0) return configuration;
  const blocks = new Map(configuration.blocks);
  for (const block of configuration.blocks.values()) {
    const marks = suppressions
      .filter((suppression) => covers(suppression, block))
      .map(({ rule, reason }) => ({ [SUPPRESSIONS]: { [rule]: reason } }));
    const body = { ...block.body, '//': [...objectsIn(block.body['//']), ...marks] };
    blocks.set(block.address, { ...block, body });
  }
  return { ...configuration, blocks };
}

function suppressedOn({ body }: Block): [string, unknown][] {
  return objectsIn(body['//'])
    .flatMap((comment) => objectsIn(comment[SUPPRESSIONS]))
    .flatMap((reasons) => Object.entries(reasons));
}

/** The suppressions that a configuration carries in its `"//"` comments. */
export function suppressionsIn({ name, blocks }: Configuration): Suppression[] {
  return [...blocks.values()].flatMap((block) =>
    suppressedOn(block).map(([rule, reason]) => {
      const { address } = block;
      if (typeof reason === 'string' && reason.trim() !== '') return { rule, reason, address };
      throw new InputError(
        `${name}: ${address} suppresses ${rule} without a reason. Say why it is safe here.`,
      );
    }),
  );
}
