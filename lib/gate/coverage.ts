// Which providers the gate can stand in front of. The others are left to the engine, with a warning.
import { LOCK_FILE } from '../terraform/lock-file';
import { allowedBy } from '../terraform/version-constraints';
import type { Configuration } from './engine/configuration';
import {
  hasRemoteBackend,
  type LockedProvider,
  lockedProviders,
  matchesChecksums,
} from './engine/installation';
import type { EngineName, Environment, Invocation } from './engine/invocation';
import type { Probe } from './engine/probe';
import { REATTACH, usersReattachments } from './engine/reattach';

export type InstalledProvider = LockedProvider & { readonly executable: string };

export interface Coverage {
  readonly gated: readonly InstalledProvider[];
  /** Anything here means that some calls may not pass the gate. */
  readonly warnings: readonly string[];
}

export interface CoverageProps {
  readonly name: EngineName;
  readonly env: Environment;
  readonly invocation: Invocation;
  readonly configuration: Configuration;
  readonly probe: Promise<Probe>;
}

const DEFAULT_HOSTS = { terraform: 'registry.terraform.io', tofu: 'registry.opentofu.org' };

/**
 * The engine checks neither the version nor the checksum of a provider that it is handed. One that
 * fails either check is therefore not handed over, and the engine refuses it in its own words.
 */
export async function coverageOf(props: CoverageProps): Promise<Coverage> {
  const { name, env, invocation, configuration } = props;
  const locked = lockedProviders(invocation);
  const fullAddress = (source: string) => {
    const parts = source.toLowerCase().split('/');
    return [...[DEFAULT_HOSTS[name], 'hashicorp'].slice(0, 3 - parts.length), ...parts].join('/');
  };
  const problemWith = async (provider: LockedProvider) => {
    if (!provider.executable) return `it is not installed. Run "${name} init"`;
    const unmet = configuration.requirements.find(
      ({ source, version }) =>
        fullAddress(source) === provider.address && !meets(provider.version, version),
    );
    // A saved plan brings its own configuration.
    if (unmet && !invocation.savedPlan)
      return `its locked version ${provider.version} does not meet the constraint "${unmet.version}"`;
    return (await matchesChecksums(provider))
      ? undefined
      : `it does not match any of the checksums in ${LOCK_FILE}`;
  };
  const [probe, ...problems] = await Promise.all([props.probe, ...locked.map(problemWith)]);

  const reasons = new Map(locked.map(({ address }, at) => [address, problems[at]]));
  for (const source of probe.overridden)
    reasons.set(fullAddress(source), 'dev_overrides in your CLI configuration replaces it');
  for (const source of Object.keys(usersReattachments(env)))
    reasons.set(fullAddress(source), `your ${REATTACH} replaces it`);

  const warnings = [...reasons].flatMap(([address, why]) =>
    why ? `${address} is NOT GATED: ${why}.` : [],
  );
  if (hasRemoteBackend(invocation)) {
    warnings.push(
      'This apply is NOT GATED if it runs remotely, as its backend does unless the execution mode of the workspace is "local". For remote runs, use "safe-order fix".',
    );
  }
  const gated = locked.filter((each): each is InstalledProvider => !reasons.get(each.address));
  return { gated, warnings };
}

/** Only a constraint that names a prerelease admits it. */
function meets(version: string, constraint: string): boolean {
  const [release = ''] = version.split('+');
  return release.includes('-') ? constraint.includes(release) : allowedBy(constraint).has(release);
}
