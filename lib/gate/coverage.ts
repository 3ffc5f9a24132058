// Which providers the gate can stand in front of. Whatever it cannot guard is said aloud.
import { hasRemoteBackend, type LockedProvider, lockedProviders } from './engine/installation';
import type { Invocation } from './engine/invocation';
import type { Engine } from './engine/locate';
import type { Probe } from './engine/probe';
import { REATTACH, usersReattachments } from './engine/reattach';

export type InstalledProvider = LockedProvider & { readonly executable: string };

export interface Coverage {
  readonly gated: readonly InstalledProvider[];
  /** Anything here means that some calls may not pass the gate. */
  readonly warnings: readonly string[];
}

const DEFAULT_HOSTS = { terraform: 'registry.terraform.io', tofu: 'registry.opentofu.org' };

export function coverageOf(engine: Engine, invocation: Invocation, probe: Probe): Coverage {
  if (!probe.reattaches) {
    const warning = `This apply is NOT GATED: ${engine.executable} ignores ${REATTACH}. Use an engine that runs on this machine, or -parallelism=1.`;
    return { gated: [], warnings: [warning] };
  }

  const reasons = new Map<string, string>();
  const exclude = (sources: readonly string[], reason: string) => {
    for (const source of sources) reasons.set(fullAddress(source, engine), reason);
  };
  const locked = lockedProviders(invocation);
  exclude(
    locked.flatMap(({ address, executable }) => (executable ? [] : [address])),
    `it is not installed. Run "${engine.name} init"`,
  );
  exclude(probe.overridden, 'dev_overrides in your CLI configuration replaces it');
  exclude(Object.keys(usersReattachments(engine)), `your ${REATTACH} replaces it`);

  const warnings = Array.from(reasons, ([address, why]) => `${address} is NOT GATED: ${why}.`);
  if (hasRemoteBackend(invocation)) {
    warnings.push(
      'This apply is NOT GATED if it runs remotely, as its backend does unless the execution mode of the workspace is "local". For remote runs, use "safe-order fix".',
    );
  }
  const gated = locked.filter((each): each is InstalledProvider => !reasons.has(each.address));
  return { gated, warnings };
}

function fullAddress(source: string, { name }: Engine): string {
  const parts = source.toLowerCase().split('/');
  return [...[DEFAULT_HOSTS[name], 'hashicorp'].slice(0, 3 - parts.length), ...parts].join('/');
}
