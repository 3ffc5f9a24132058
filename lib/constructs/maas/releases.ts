// What the releases of canonical/maas that a stack accepts mean for its servers.
import type { TerraformStack } from 'cdktf';
import { annotate } from '../../ordering/annotations';
import { allowedBy, ordinal } from '../../terraform/version-constraints';

export const PROVIDER_NAME = 'maas';

export const DEFAULT_RELEASES = '~> 2.8.0';

const HARMFUL = ['2.7.0', '2.7.1', '2.7.2'];
/** The earliest that can have canonical/terraform-provider-maas#454, which was merged after 2.8. */
const FIRST_TO_FORGET = '2.9.0';

interface Requirements {
  readonly terraform?: { required_providers?: Record<string, { version?: string } | undefined> };
}

export function warnOfHarmfulReleases(stack: TerraformStack): void {
  const releases = allowedBy(constraintOf(stack));
  const warn = (versions: string, hazard: string) => {
    const remedy = `Use "${DEFAULT_RELEASES}", or "~> 2.6.0" if no server was deployed by a later one.`;
    annotate(
      stack,
      'warning',
      `The version of the MAAS provider admits ${versions}. ${hazard} ${remedy}`,
    );
  };
  const harmful = HARMFUL.filter(releases.has);
  if (harmful.length > 0)
    warn(
      harmful.join(', '),
      'In 2.7 a failed enrolment deletes the machine that has the same MAC address.',
    );
  if (releases.newest >= ordinal(FIRST_TO_FORGET)) {
    warn(
      `${FIRST_TO_FORGET} or later`,
      'Those may drop a server from the state while it is in rescue mode or otherwise not Deployed, ' +
        'without releasing it. A set then takes another machine, and a particular server fails with 409 Conflict.',
    );
  }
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
