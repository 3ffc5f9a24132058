// What the releases of canonical/maas that a stack accepts mean for its servers.
import type { TerraformStack } from 'cdktf';
import { annotate } from '../../ordering/annotations';
import { type Allowed, allowedBy, ordinal } from '../../terraform/version-constraints';

export const PROVIDER_NAME = 'maas';

/**
 * State from 2.7.0 or 2.7.1 is safe only while `allocate_params[0].architecture` is ignored, and
 * Terraform refuses that path for a release before 2.7. No one range can therefore span both sides.
 */
export const DEFAULT_RELEASES = '>= 2.8.0, < 3.0.0';

const FIRST_WITH_ARCHITECTURE = '2.7.0';
const HARMFUL = ['2.7.0', '2.7.1', '2.7.2'];

interface Requirements {
  readonly terraform?: { required_providers?: Record<string, { version?: string } | undefined> };
}

const releasesByStack = new WeakMap<TerraformStack, Allowed>();

/** Whether every release that the stack accepts can allocate by architecture. */
export function allocatesByArchitecture(stack: TerraformStack): boolean {
  return releasesOf(stack).oldest >= ordinal(FIRST_WITH_ARCHITECTURE);
}

export function warnOfHarmfulReleases(stack: TerraformStack): void {
  const admitted = HARMFUL.filter(releasesOf(stack).has);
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
function releasesOf(stack: TerraformStack): Allowed {
  const releases = releasesByStack.get(stack) ?? allowedBy(constraintOf(stack));
  releasesByStack.set(stack, releases);
  return releases;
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
