// Which root modules of an input can be applied at the same time, and what is said when they collide.
import { posix } from 'node:path';
import { listed } from '../analysis/findings';
import { type CompiledCheck, isOrderCheck } from '../hazards/hazard';
import type { StackWording } from '../repair/between-stacks';
import type { Input, Stack } from '../sources/input';
import { sortedUnique } from '../terraform/collections';

export interface Group<T> {
  readonly members: readonly T[];
  /** @default that for the stacks of an app */
  readonly wording?: StackWording;
  /** @default every check applies between the members */
  readonly only?: (check: CompiledCheck) => boolean;
}

const GATE = 'apply through the gate, with "gate": true in safe-order.json';

/** Every root module is in one group at least. */
export function appliedTogether<T extends { readonly stack: Stack }>(
  { kind }: Input,
  all: readonly T[],
): Group<T>[] {
  if (kind === 'app') return [{ members: all }];
  const units = all.filter(({ stack }) => stack.unit?.runsWithOthers);
  const plain = all.filter(({ stack }) => !stack.unit?.runsWithOthers);
  const environments = sortedUnique(plain.flatMap(({ stack }) => stack.environment ?? []));
  const plainGroups = (environments.length > 0 ? environments : [undefined]).map((name) => ({
    members: plain.filter(({ stack }) => (stack.environment ?? name) === name),
    wording: ROOT_MODULES,
    only: isAboutOverlap,
  }));
  const wording = wordingForUnits(units.map(({ stack }) => stack));
  return [...plainGroups, { members: units, wording }].filter(({ members }) => members.length > 0);
}

/** Nothing says in which order plain root modules are applied, so only an overlap can be told. */
function isAboutOverlap(check: CompiledCheck): boolean {
  return !check.isAdvice && (!isOrderCheck(check) || check.firmness === 'either-way');
}

function noteOnRootModules(names: readonly string[], parent: string) {
  return {
    problem: `The root modules ${listed(names)} write to ${parent}, and collide if they are applied at the same time.`,
    remedy: `Apply them one after the other, or ${GATE}.`,
    repairable: false,
    state: 'advice',
  } as const;
}

const ROOT_MODULES: StackWording = {
  overlap: noteOnRootModules,
  gap: ({ resources }, parent) => noteOnRootModules(resources, parent),
};

function wordingForUnits(units: readonly Stack[]): StackWording {
  const partlyKnown = new Set(
    units.flatMap(({ unit, estate }) => (unit?.isPartlyKnown ? estate.name : [])),
  );
  const finding = (names: readonly string[], problem: string, remedy: string) =>
    names.some((name) => partlyKnown.has(name))
      ? ({
          problem: `${problem} A provider or a dependency that is known only when Terragrunt runs may keep them apart.`,
          remedy,
          repairable: false,
          state: 'undecided',
        } as const)
      : { problem, remedy, repairable: false };

  return {
    overlap(names, parent, [earlier, later], gateHelps) {
      const problem = `\`terragrunt run --all\` can start the units ${listed(names)} at the same time, and they write to ${parent}.`;
      const rest = names.length > 2 ? ', and chain the others likewise' : '';
      return finding(
        names,
        problem,
        `${entryFor(later, [earlier])}${rest}${gateHelps ? `; or ${GATE}` : ''}.`,
      );
    },
    gap({ resources: names, problem, repairable, gateHelps }, _, isSettled) {
      const [later = '', ...earlier] = names;
      const entry = isSettled
        ? entryFor(later, earlier)
        : `Order ${listed(names)} with dependencies blocks`;
      const remedy = repairable
        ? `${entry}${gateHelps ? `; or ${GATE}` : ''}.`
        : `Move the resources so that ${listed(names)} need each other in one direction only.`;
      return finding(names, `Under \`terragrunt run --all\`, ${problem}`, remedy);
    },
  };
}

function entryFor(unit: string, earlier: readonly string[]): string {
  const withSlashes = (path: string) => path.replaceAll('\\', '/');
  const paths = earlier.map((other) =>
    JSON.stringify(posix.relative(withSlashes(unit), withSlashes(other))),
  );
  return `Add \`dependencies { paths = [${paths.join(', ')}] }\` to ${posix.join(unit, 'terragrunt.hcl')}`;
}
