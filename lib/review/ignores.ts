// Reads, checks and sums up the suppressions of a review.
import { structuralRules } from '../hazards/structural-rules';
import { covers, type Ignore } from '../hazards/suppressions';
import type { Stack } from '../sources/input';
import { didYouMean } from '../sources/suggestions';
import { blockAddressOf } from '../terraform/addresses';
import { groupBy } from '../terraform/collections';
import { InputError } from '../terraform/input-error';
import { resourcesOf, rulesOf, type Subject } from './subjects';

/** The resources on which one rule is suppressed for one reason. */
export interface Ignored {
  readonly rule: string;
  readonly reason: string;
  readonly resourceCount: number;
}

// An instance's key is quoted, and may hold any character.
const IGNORE = /^([^@=]+)(?:@((?:[^="]|"(?:[^"\\]|\\.)*")+))?=(.*)$/s;
export const IGNORE_FLAG = '--ignore';

/** Reads the value of `--ignore`. */
export function parseIgnore(text: string): Ignore {
  const [, rule, address, reason = ''] = IGNORE.exec(text) ?? [];
  if (rule === undefined || reason.trim() === '') {
    throw new InputError(
      `${IGNORE_FLAG} ${text} needs a reason. Write 'RULE=REASON' or 'RULE@ADDRESS=REASON'.`,
    );
  }
  return {
    rule: rule.trim(),
    reason: reason.trim(),
    address: address?.trim(),
    origin: IGNORE_FLAG,
  };
}

export function refuseUnknownRules(stacks: readonly Subject[]): void {
  const ids = ruleIdsIn(stacks);
  for (const { rule, origin } of new Set(stacks.flatMap(({ ignores }) => ignores))) {
    if (!ids.includes(rule))
      throw new InputError(
        `${origin === IGNORE_FLAG ? '' : `${origin}: `}${noSuchRule(rule, ids)}`,
      );
  }
}

export function summarizeIgnored(stacks: readonly Subject[]): Ignored[] {
  const all = stacks.flatMap(({ stack, ignores }) => [
    ...resourcesOf(stack).flatMap(({ suppressions }) =>
      Array.from(suppressions ?? [], ([rule, reason]) => ({ rule, reason })),
    ),
    ...ignores.flatMap((ignore) => coveredBy(ignore, stack).map(() => ignore)),
  ]);
  return [...groupBy(all, ({ rule, reason }) => `${rule} ${reason}`).values()].flatMap(
    ([first, ...others]) =>
      first ? [{ rule: first.rule, reason: first.reason, resourceCount: others.length + 1 }] : [],
  );
}

/** A plan's instances, or else blocks, whose instances it could take long to count. */
export function coveredBy(ignore: Ignore, stack: Stack): string[] {
  if (stack.assessment)
    return stack.estate
      .instances('*')
      .map(({ address }) => address)
      .filter((address) => covers(ignore, address));
  const address = ignore.address && blockAddressOf(ignore.address);
  return resourcesOf(stack)
    .map((block) => block.address)
    .filter((block) => covers({ address }, block));
}

export function ruleIdsIn(stacks: readonly Subject[]): string[] {
  const rules = [...rulesOf(stacks.map(({ catalogue }) => catalogue)), ...structuralRules];
  return [...new Set(rules.map(({ id }) => id))];
}

export function noSuchRule(id: string, ids: readonly string[]): string {
  return `There is no rule "${id}".${didYouMean(id, ids)} \`safe-order explain\` lists them all.`;
}
