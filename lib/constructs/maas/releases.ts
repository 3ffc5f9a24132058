// What the releases of canonical/maas that a stack accepts mean for its servers.
import type { TerraformStack } from 'cdktf';
import { cmp, coerce, type Operator, satisfies } from 'semver';
import { annotate } from '../../ordering/annotations';

export const PROVIDER_NAME = 'maas';

/**
 * State from 2.7.0 or 2.7.1 is safe only while `allocate_params[0].architecture` is ignored, and
 * Terraform refuses that path for a release before 2.7. No one range can therefore span both sides.
 */
export const DEFAULT_RELEASES = '>= 2.8.0, < 3.0.0';

const FIRST_WITH_ARCHITECTURE = '2.7.0';
const HARMFUL = ['2.7.0', '2.7.1', '2.7.2'];

const CLAUSE = /^(>=|<=|~>|!=|=|>|<)?\s*v?(\d+(?:\.\d+){0,2})$/;

interface Clause {
  readonly operator: string;
  readonly version: string;
}

interface Requirements {
  readonly terraform?: { required_providers?: Record<string, { version?: string } | undefined> };
}

const clausesByStack = new WeakMap<TerraformStack, readonly Clause[]>();

/** Whether every release that the stack accepts can allocate by architecture. */
export function allocatesByArchitecture(stack: TerraformStack): boolean {
  return clausesOf(stack).some(
    ({ operator, version }) =>
      !/^[<!]/.test(operator) && cmp(padded(version), '>=', FIRST_WITH_ARCHITECTURE),
  );
}

export function warnOfHarmfulReleases(stack: TerraformStack): void {
  const clauses = clausesOf(stack);
  const admitted = HARMFUL.filter((release) => clauses.every((clause) => meets(release, clause)));
  if (admitted.length === 0) return;
  annotate(
    stack,
    'warning',
    `The version of the MAAS provider admits ${admitted.join(', ')}. In 2.7 a failed enrolment deletes ` +
      'the machine that has the same MAC address, and a move to or from 2.7.0 or 2.7.1 can plan to ' +
      `wipe servers. Use "${DEFAULT_RELEASES}", or "~> 2.6.0" if no server was deployed by 2.7.`,
  );
}

/** Read once, since finding the providers walks the whole stack. */
function clausesOf(stack: TerraformStack): readonly Clause[] {
  const clauses =
    clausesByStack.get(stack) ??
    constraintOf(stack)
      .split(',')
      .flatMap((text) => {
        const [, operator = '=', version] = CLAUSE.exec(text.trim()) ?? [];
        return version === undefined ? [] : [{ operator, version }];
      });
  clausesByStack.set(stack, clauses);
  return clauses;
}

/** As CDKTF merges them: the last provider wins, and an override wins over that. */
function constraintOf(stack: TerraformStack): string {
  const fragments = [
    ...stack.allProviders().map((provider) => provider.toTerraform() as Requirements),
    Reflect.get(stack, 'rawOverrides') as Requirements,
  ];
  return (
    fragments
      .map(({ terraform }) => terraform?.required_providers?.[PROVIDER_NAME]?.version)
      .findLast(Boolean) ?? ''
  );
}

function meets(release: string, { operator, version }: Clause): boolean {
  if (operator !== '~>') return cmp(release, operator as Operator, padded(version));
  return satisfies(release, `${version.split('.').length === 3 ? '~' : '^'}${version}`);
}

function padded(version: string): string {
  return coerce(version)?.version ?? version;
}
