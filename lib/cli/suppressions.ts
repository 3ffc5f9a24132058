// Suppressions on the command line, in safe-order.json and in the source.
import { plannerRules } from '../planner/own-rules';
import type { Finding } from '../planner/plan';
import type { Rule } from '../planner/rule';
import { isAuditable } from '../planner/suppressions';
import type { Stack } from '../sources/input';
import type { Ignore } from '../sources/settings';
import { didYouMean } from '../sources/suggestions';
import { blockAddressOf } from '../terraform/addresses';
import { groupBy } from '../terraform/collections';
import type { Block } from '../terraform/estate';
import { InputError } from '../terraform/input-error';
import { type Marker, markersIn } from '../terraform/suppressions';
import { lineageOf } from './places';

/** The resources on which one rule is suppressed for one reason. */
export interface Ignored {
  readonly rule: string;
  readonly reason: string;
  readonly resourceCount: number;
}

/** A stack, with the rules and the ignores that hold for it. */
export interface Ruled {
  readonly stack: Stack;
  readonly rules: readonly Rule[];
  readonly ignores: readonly Ignore[];
}

// An instance's key is quoted, and may hold any character.
const IGNORE = /^([^@=]+)(?:@((?:[^="]|"(?:[^"\\]|\\.)*")+))?=(.*)$/s;
const FLAG = '--ignore';

/** Reads the value of `--ignore`. */
export function parseIgnore(text: string): Ignore {
  const [, rule, address, reason = ''] = IGNORE.exec(text) ?? [];
  if (rule === undefined || reason.trim() === '') {
    throw new InputError(
      `${FLAG} ${text} needs a reason. Write 'RULE=REASON' or 'RULE@ADDRESS=REASON'.`,
    );
  }
  return { rule: rule.trim(), reason: reason.trim(), address: address?.trim(), origin: FLAG };
}

/** An address without keys covers every instance. */
export function covers({ address }: Pick<Ignore, 'address'>, instance: string): boolean {
  return (
    address === undefined ||
    [instance, blockAddressOf(instance)].some(
      (name) => name.startsWith(address) && /^[.[]?$/.test(name.charAt(address.length)),
    )
  );
}

export function refuseUnknownRules(stacks: readonly Ruled[]): void {
  const ids = idsIn(stacks);
  for (const { rule, origin } of new Set(stacks.flatMap(({ ignores }) => ignores))) {
    if (!ids.includes(rule))
      throw new InputError(`${origin === FLAG ? '' : `${origin}: `}${noSuchRule(rule, ids)}`);
  }
}

export function summarizeIgnored(stacks: readonly Ruled[]): Ignored[] {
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

/**
 * A suppression that has outlived its hazard would hide the next one. It is no error, since one
 * command or one file of settings may serve several configurations.
 *
 * @param spared gives what some rules would report if nothing suppressed them; nothing for a plan,
 * in which most hazards are at rest
 */
export function notesOnStale(
  stacks: readonly Ruled[],
  spared?: (rules: ReadonlySet<string>) => readonly Finding[],
): string[] {
  const ignores = [...new Set(stacks.flatMap((each) => each.ignores))];
  const markers = new Map(
    [...new Set(stacks.flatMap(({ stack }) => stack.files))].flatMap((file) =>
      markersIn(file).map((marker) => [marker, file] as const),
    ),
  );
  const remarked = stacks.flatMap(({ stack }) =>
    resourcesOf(stack)
      .filter(({ declaration }) => !stack.isSynthesized && declaration?.file.language === 'json')
      .flatMap((block) => Array.from(block.suppressions?.keys() ?? [], (rule) => ({ block, rule })))
      .filter(({ block, rule }) => !markersOn(block).some((marker) => marker.rule === rule)),
  );
  if (ignores.length + markers.size + remarked.length === 0) return [];

  const findings = spared?.(
    new Set([...ignores, ...markers.keys(), ...remarked].map(({ rule }) => rule)),
  );
  const estates = new Map(stacks.map(({ stack: { estate } }) => [estate.name, estate]));
  const hits = groupBy(
    (findings ?? []).flatMap(({ rule, stacks: names, resources }) =>
      resources.flatMap((address) =>
        names.map((name) => ({
          rule,
          address,
          block: estates.get(name)?.blocks.get(blockAddressOf(address)),
        })),
      ),
    ),
    ({ rule }) => rule,
  );
  const used = new Set(
    [...hits].flatMap(([rule, own]) =>
      own.flatMap(({ block }) => markersOn(block).filter((marker) => marker.rule === rule)),
    ),
  );
  const isJudged = (rule: string) => findings !== undefined && isAuditable(rule);
  const ids = idsIn(stacks);

  return [
    ...ignores.flatMap((ignore) => {
      const { rule, address, origin } = ignore;
      const name = `${origin === FLAG ? FLAG : `${origin}: The ignore of`} ${rule}${address ? `@${address}` : ''}`;
      if (
        address !== undefined &&
        stacks.every(({ stack }) => coveredBy(ignore, stack).length === 0)
      )
        return `${name} covers no resource.`;
      const isUsed = hits
        .get(rule)
        ?.some(
          (hit) => covers(ignore, hit.address) || covers({ address: hit.address }, address ?? ''),
        );
      return isJudged(rule) && !isUsed ? `${name} matches nothing.` : [];
    }),
    ...[...markers].flatMap(([marker, file]) => {
      const place = file.source.at(marker.start);
      if (!ids.includes(marker.rule)) return `${place}: ${noSuchRule(marker.rule, ids)}`;
      if (!file.body.blocks.some(({ start }) => start === marker.above))
        return `${place}: This ignore has no effect. Put it above a resource or a module block.`;
      return isJudged(marker.rule) && !used.has(marker)
        ? `${place}: The ignore of ${marker.rule} matches nothing.`
        : [];
    }),
    ...remarked
      .filter(
        ({ rule, block }) => isJudged(rule) && !hits.get(rule)?.some((hit) => hit.block === block),
      )
      .map(({ rule, block }) => `The suppression of ${rule} on ${block.address} matches nothing.`),
  ];
}

function markersOn(block: Block | undefined): Marker[] {
  return lineageOf(block).flatMap(({ declaration }) =>
    declaration
      ? markersIn(declaration.file).filter(({ above }) => above === declaration.start)
      : [],
  );
}

/** A plan's instances, or else blocks, whose instances it could take long to count. */
function coveredBy(ignore: Ignore, stack: Stack): string[] {
  if (stack.verdicts)
    return stack.estate
      .instances('*')
      .map(({ address }) => address)
      .filter((address) => covers(ignore, address));
  const address = ignore.address && blockAddressOf(ignore.address);
  return resourcesOf(stack)
    .map((block) => block.address)
    .filter((block) => covers({ address }, block));
}

function resourcesOf({ estate }: Stack): Block[] {
  return [...estate.blocks.values()].filter(({ kind }) => kind === 'resource');
}

function idsIn(stacks: readonly Ruled[]): string[] {
  return [
    ...new Set([...stacks.flatMap(({ rules }) => rules), ...plannerRules].map(({ id }) => id)),
  ];
}

function noSuchRule(id: string, ids: readonly string[]): string {
  return `There is no rule "${id}".${didYouMean(id, ids)} \`safe-order explain\` lists them all.`;
}
