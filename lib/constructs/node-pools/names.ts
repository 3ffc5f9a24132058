import { createHash } from 'node:crypto';
import type { KubernetesClusterNodePool } from '@cdktf/provider-azurerm/lib/kubernetes-cluster-node-pool';
import { Lazy } from 'cdktf';
import { annotate } from '../../ordering/annotations';
import { knownText } from '../../ordering/known-text';
import { argumentsOf } from '../../ordering/stack-reader';
import { type Checks, isDeferred } from '../shared/checks';
import { isIgnored, statedArguments } from '../shared/lifecycle';
import { UNCLEARABLE } from './capacity/held-arguments';

// The names made here are in users' clusters. A change to any digest would replace their pools.

export const TEMPORARY_NAME = 'temporary_name_for_rotation';

const LONGEST_SUFFIX = 4;
const SHORTEST_SUFFIX = 2;

/** The arguments whose change replaces or rebuilds a pool, with the value that equals no value. */
const REBUILDING: Readonly<Record<string, unknown>> = {
  capacity_reservation_group_id: undefined,
  eviction_policy: undefined,
  fips_enabled: false,
  gpu_driver: undefined,
  gpu_instance: undefined,
  host_encryption_enabled: false,
  host_group_id: undefined,
  kubelet_config: undefined,
  kubelet_disk_type: undefined,
  linux_os_config: undefined,
  max_pods: undefined,
  node_public_ip_enabled: false,
  node_public_ip_prefix_id: undefined,
  os_disk_size_gb: undefined,
  os_disk_type: 'Managed',
  os_sku: undefined,
  os_type: 'Linux',
  pod_subnet_id: undefined,
  priority: 'Regular',
  proximity_placement_group_id: undefined,
  snapshot_id: undefined,
  spot_max_price: -1,
  ultra_ssd_enabled: false,
  vm_size: undefined,
  vnet_subnet_id: undefined,
  windows_profile: undefined,
  zones: undefined,
};

const upgradeSetting = (name: string) => `upgrade_settings[0].${name}`;
const COUNTED = [...Object.keys(REBUILDING), ...Object.keys(UNCLEARABLE).map(upgradeSetting)];

type Arguments = Readonly<Record<string, unknown>>;

/** Whether a pool's suffix would change with an argument that the user ignores. */
export function suffixCountsIgnored(stated: Arguments): boolean {
  return COUNTED.some((path) => isIgnored(stated, path));
}

/** Checks and derives the names of one pool. */
export class PoolNames {
  private readonly limit: number;

  constructor(
    private readonly checks: Checks,
    osType: string | undefined,
  ) {
    this.limit = osType === 'Windows' ? 6 : 12;
  }

  /** @param reserved the characters that will be appended */
  check(prop: string, name: string, reserved = 0): string {
    const room = this.limit - reserved;
    const reason = reserved > 0 ? `, which leaves ${reserved} for the zone or suffix` : '';
    return this.checks.matches(
      prop,
      name,
      new RegExp(`^[a-z][a-z0-9]{0,${room - 1}}$`),
      `Use 1 to ${room} lower-case letters or digits, starting with a letter${reason}.`,
    );
  }

  /** The set's name with a zone, leaving room for a suffix if one is to come. */
  derive(setName: string, zone: string, hasSuffix: boolean): string {
    return this.check('name', setName, zone.length + (hasSuffix ? SHORTEST_SUFFIX : 0)) + zone;
  }

  /** No person would choose it, which matters because the provider deletes the pool that has it. */
  temporary(name: string): string {
    return derivedName('t', () => name, this.limit - 1);
  }

  /** Read at synthesis, so that setters and overrides on the pool count too. */
  suffixed(name: string, pool: KubernetesClusterNodePool): string {
    const subject = (resolve: Resolve) => rebuilding(argumentsOf(pool), resolve);
    return derivedName(name, subject, this.suffixLength(name));
  }

  /** Changes when `suffixed` does, except for an argument that the user ignores. */
  suffixedByUnignored(name: string, pool: KubernetesClusterNodePool): string {
    const subject = (resolve: Resolve) => {
      const stated = statedArguments(pool);
      const all = rebuilding(argumentsOf(pool), resolve);
      if (!suffixCountsIgnored(stated)) return all;
      return Object.entries(all).filter(
        ([key]) => !isIgnored(stated, key in UNCLEARABLE ? upgradeSetting(key) : key),
      );
    };
    return derivedName(name, subject, this.suffixLength(name));
  }

  /** Holds a name with tokens to the limit, as far as the synthesis can work it out. */
  checkAtSynthesis(pool: KubernetesClusterNodePool, name: string, hasSuffix: boolean): void {
    if (!isDeferred(name)) return;
    const suffix = hasSuffix ? this.suffixLength(name) : 0;
    const added = hasSuffix ? ` with the ${suffix} that createBeforeDestroy adds` : '';
    const validate = () => {
      const { shown, likelyLength, certainLength } = knownText(pool, name);
      const problem =
        `name "${shown}" comes to at least ${likelyLength + suffix} characters${added}, ` +
        `and this pool's can have ${this.limit}. Shorten it.`;
      if (certainLength + suffix > this.limit) return [`The ${problem}`];
      if (likelyLength + suffix > this.limit)
        annotate(pool, 'warning', `Unless the variables are overridden, the ${problem}`);
      return [];
    };
    pool.node.addValidation({ validate });
  }

  private suffixLength(name: string): number {
    const room = this.limit - (isDeferred(name) ? this.limit / 2 + 1 : name.length);
    return Math.min(room, LONGEST_SUFFIX);
  }
}

type Resolve = (value: unknown) => unknown;

/** A prefix and a digest. Terraform works it out when the subject has tokens, with the same result. */
function derivedName(
  prefix: string,
  subject: (resolve: Resolve) => unknown,
  length: number,
): string {
  return Lazy.stringValue({
    produce(context) {
      const resolve: Resolve = (value) => context.resolve(value) as unknown;
      const encoded = encode(resolve(subject(resolve)));
      if (!encoded.includes('${')) {
        return (
          prefix + createHash('sha256').update(encoded.toLowerCase()).digest('hex').slice(0, length)
        );
      }
      return `${prefix}\${substr(sha256(lower(jsonencode(${encoded}))), 0, ${length})}`;
    },
  });
}

function rebuilding(all: Arguments, resolve: Resolve): Arguments {
  const upgrade = (resolve(all.upgrade_settings) ?? {}) as Arguments;
  const migratesInPlace = (name: string) =>
    name === 'os_sku' && /^(Ubuntu|AzureLinux)/.test(String(all.os_sku));
  return Object.fromEntries([
    ...Object.keys(REBUILDING)
      .filter((name) => all[name] !== REBUILDING[name] && !migratesInPlace(name))
      .map((name): [string, unknown] => [name, all[name]]),
    ...Object.keys(UNCLEARABLE)
      .filter((name) => upgrade[name])
      .map((name): [string, unknown] => [name, true]),
  ]);
}

/** What `jsonencode` would give, and also an expression that Terraform can read. */
function encode(value: unknown): string {
  if (Array.isArray(value)) return `[${value.map(encode).join()}]`;
  if (typeof value === 'string' && value.includes('${')) return `"${value}"`;
  if (typeof value !== 'object' || value === null) return JSON.stringify(value);
  const entries = Object.entries(value).sort(([a], [b]) => (a < b ? -1 : 1));
  return `{${entries.map(([key, item]) => `"${key}":${encode(item)}`).join()}}`;
}
