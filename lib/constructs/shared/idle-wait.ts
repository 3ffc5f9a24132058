import { createHash } from 'node:crypto';
import {
  type ITerraformDependable,
  Lazy,
  type TerraformProvider,
  type TerraformResource,
} from 'cdktf';
import type { Construct } from 'constructs';
import { FallbackTask } from '../../fallback/fallback-task';
import { evaluated } from '../../fallback/terraform-text';
import { argumentsOf } from '../../ordering/stack-reader';
import { TokenResolver } from '../../ordering/token-resolver';
import type { JsonObject } from '../../terraform/json';
import type { Timeouts } from './checks';
import { withoutIgnored } from './lifecycle';

/** The option of the constructs that write to a cluster. */
export interface WaitUntilIdleProps {
  /**
   * Waits until the cluster has no operation running before the construct creates or updates
   * anything, for up to `timeouts.create`. Deletes do not wait. Needs Node where Terraform runs.
   * @default false
   */
  readonly waitUntilIdle?: boolean;
}

interface Member {
  readonly resource: TerraformResource;
  /** These count in place of arguments that are derived from others. */
  readonly derived?: Readonly<Record<string, string | undefined>>;
}

export interface IdleWaitProps {
  /** The construct rules put the first before pools and endpoints, the second before extensions. */
  readonly task: 'wait-until-idle' | 'wait-until-idle-for-extensions';
  readonly clusterId: string;
  /** Called at synthesis. A change to any of them reruns the wait. */
  readonly members: () => readonly Member[];
  readonly timeouts: Timeouts;
  readonly dependsOn?: readonly ITerraformDependable[];
  readonly provider?: TerraformProvider;
  /** Members that are created before they are destroyed can depend only on a wait that is, too. */
  readonly createBeforeDestroy?: boolean;
}

/** A change to these writes nothing to Azure. */
const META_ARGUMENTS = ['//', 'depends_on', 'lifecycle', 'provider', 'provisioner', 'timeouts'];
const SECRET_ARGUMENT = 'configuration_protected_settings';

/** Waits until a cluster is idle, whenever the code of a construct's members has changed. */
export class IdleWait extends FallbackTask<IdleWaitProps['task']> {
  constructor(scope: Construct, props: IdleWaitProps) {
    const parent_id = evaluated(props.clusterId);
    super(scope, '@idle', {
      ...props,
      triggers: {
        parent_id,
        members: Lazy.stringValue({ produce: () => digestOf(props.members()) }),
      },
      onCreate: { parent_id, timeout: evaluated(props.timeouts.create ?? '60m') },
      azurerm: props.provider,
    });
  }
}

function digestOf(members: readonly Member[]): string {
  const codes = members.map((member) => JSON.stringify(codeOf(member), sortKeys)).sort();
  return createHash('sha256').update(codes.join()).digest('hex').slice(0, 16);
}

function codeOf({ resource, derived }: Member): unknown {
  const all = { ...argumentsOf(resource), ...derived };
  const tokens = new TokenResolver(resource.cdktfStack);
  const written = Object.entries(all).filter(([name]) => !META_ARGUMENTS.includes(name));
  const code = withoutIgnored(resource, tokens.resolve(Object.fromEntries(written)) as JsonObject);
  return { ...code, [SECRET_ARGUMENT]: namesIn(code[SECRET_ARGUMENT]) };
}

/** Even a digest would let a weak secret be guessed. */
function namesIn(settings: unknown): string[] | undefined {
  return typeof settings === 'object' && settings ? Object.keys(settings).sort() : undefined;
}

function sortKeys(_key: string, value: unknown): unknown {
  if (typeof value !== 'object' || value === null || Array.isArray(value)) return value;
  return Object.fromEntries(Object.entries(value).sort(([a], [b]) => (a < b ? -1 : 1)));
}
