import type { KubernetesCluster } from '@cdktf/provider-azurerm/lib/kubernetes-cluster';
import type { Resource as NullResource } from '@cdktf/provider-null/lib/resource';
import { dependable, type IResolvable, type TerraformResource } from 'cdktf';
import type { Construct } from 'constructs';
import { FallbackTask } from '../../fallback/fallback-task';
import { normalizeRanges } from '../../fallback/runner/ip-ranges';
import { evaluated, expression } from '../../fallback/terraform-text';
import { annotate } from '../../ordering/annotations';
import { StackOrdering } from '../../ordering/stack-ordering';
import { suppressOn } from '../../ordering/suppress';
import { spellingOf } from '../../ordering/token-resolver';
import type { AksClusterResource } from './cluster-resource';
import { DeferredRanges } from './deferred-ranges';
import { DriftCheck } from './drift-check';
import { whyEgressIsUnlisted } from './egress';
import { checkRanges, checkSettings, claimCluster, isToken } from './input';
import { hasCreateBeforeDestroy, poolsByCluster } from '../shared/aks-cluster';
import { ignoreChanges, keepLifecycle } from '../shared/lifecycle';
import { OrderedConstruct, type OrderedConstructProps } from '../shared/ordered-construct';

/** Props of `AksAuthorizedIpRanges`. */
export interface AksAuthorizedIpRangesProps<
  Cluster extends AksClusterResource = KubernetesCluster,
> extends OrderedConstructProps {
  /** The cluster's resource, in the same stack. Leave its own `authorizedIpRanges` unset. */
  readonly cluster: Cluster;
  /** The public IPv4 addresses and ranges that may reach the API server. */
  readonly ranges: readonly string[];
  /**
   * Lets `ranges` be empty, which opens the API server to every address, whatever `egressAddresses`
   * says. It may be a token, so that only some environments allow it.
   * @default false: an empty list is refused
   */
  readonly allowEmpty?: boolean | IResolvable;
  /**
   * The public addresses that the nodes' traffic leaves from: a firewall's, a NAT gateway's, a
   * prefix for node addresses. They are authorized too. Give `[]` to say that there are none.
   * @default none. With `'at-create'`, the synthesis fails if the cluster may have some.
   */
  readonly egressAddresses?: readonly string[];
  /**
   * `'at-create'` sets the ranges on the cluster's resource, so the API server is never open.
   * `'after-create'` creates the cluster open, and sets them before its pools and extensions.
   * @default 'at-create'
   */
  readonly timing?: 'after-create' | 'at-create';
}

const DEFAULT_TIMEOUT = '90m';
const TIMINGS = ['after-create', 'at-create'];
const PROFILE = 'api_server_access_profile';

/**
 * Limits who can reach an AKS cluster's API server, without locking out its nodes while it is created.
 *
 * `timeouts.create` (90m, waiting included) and `lifecycle` are for the `'after-create'` update.
 */
export class AksAuthorizedIpRanges extends OrderedConstruct {
  /** The `null_resource` that sets the ranges. There is none with `'at-create'`. */
  readonly update?: NullResource;
  /** All that is authorized, egress addresses included, in CIDR form and sorted. May be a token. */
  readonly ranges: string[];
  private readonly cluster: AksClusterResource;
  /** The cluster's pools in this stack, once it is complete. */
  private pools: readonly TerraformResource[] = [];

  constructor(scope: Construct, id: string, props: AksAuthorizedIpRangesProps<AksClusterResource>) {
    super(scope, id, props);
    const { timing = 'at-create' } = props;
    if (!TIMINGS.includes(timing)) {
      this.checks.fail('timing', timing, 'Use the literal "after-create" or "at-create".');
    }
    const { create = DEFAULT_TIMEOUT } = this.checks.timeouts(props.timeouts, {}, ['create']);
    const given = checkRanges(this, props);
    this.cluster = claimCluster(this, props.cluster);
    checkSettings(this.checks, this.cluster);

    const { ranges, egressAddresses, allowEmpty } = given;
    const all = ranges.length > 0 ? [...ranges, ...egressAddresses] : [];
    const isUndecided = all.length > 0 ? all.some(isToken) : allowEmpty !== true;
    const deferred = isUndecided
      ? this.track(new DeferredRanges(this, 'ranges', given))
      : undefined;
    this.ranges = deferred?.list ?? normalizeRanges(all);
    const prerequisites = [...(this.meta.dependsOn ?? []), ...(deferred ? [deferred] : [])];
    if (timing === 'after-create') {
      this.update = this.track(
        new FallbackTask(this, 'update', {
          task: 'aks-authorized-ip-ranges',
          // The attribute is unknown in a plan that replaces the cluster, which reruns the task.
          triggers: {
            cluster_id: this.cluster.id,
            ranges: deferred ? expression`join(",", ${this.ranges})` : this.ranges.join(','),
          },
          onCreate: {
            cluster_id: this.cluster.id,
            ranges: this.ranges,
            // Any condition on it has been checked by now.
            ...(allowEmpty !== false && { allow_empty: 'true' }),
            timeout: evaluated(create),
          },
          dependsOn: prerequisites,
          azurerm: props.provider ?? this.cluster.provider,
        }),
      );
      this.update.lifecycle = this.meta.lifecycle;
      // A pool with create_before_destroy can wait only for a resource that has it too.
      keepLifecycle(this.update, () =>
        this.pools.some(hasCreateBeforeDestroy) ? { create_before_destroy: true } : {},
      );
      new DriftCheck(this, 'drift', { cluster: this.cluster, update: this.update });
    } else {
      if (props.lifecycle) {
        const problem = "The ranges are part of the cluster's resource, so lifecycle has no effect";
        annotate(this, 'warning', `${problem}. Set it on ${this.cluster.node.path}.`);
      }
      const waits = [...(this.cluster.dependsOn ?? []), ...prerequisites.map(dependable)];
      if (waits.length > 0) this.cluster.dependsOn = waits;
      suppressOn(
        this.cluster,
        'aks-authorized-ip-ranges',
        'AksAuthorizedIpRanges has reviewed the egress addresses.',
      );
    }

    // The cluster can still be changed until synthesis, and must not lose its ranges that way.
    StackOrdering.of(this).beforeOrdering((stack) => {
      checkSettings(this.checks, this.cluster, this.ranges);
      this.pools = poolsByCluster(stack).get(spellingOf(this, this.cluster.id)) ?? [];
      if (this.update) this.leaveRangesToUpdate();
      else this.setInline();
      if (props.egressAddresses === undefined && all.length > 0) this.reviewEgress();
    });
  }

  /** What `dependsOn` reads. Waiting for it waits until the ranges are set. */
  override get fqn(): string {
    return (this.update ?? this.cluster).fqn;
  }

  private setInline(): void {
    const profile = this.cluster.apiServerAccessProfileInput;
    this.cluster.putApiServerAccessProfile({ ...profile, authorizedIpRanges: this.ranges });
  }

  private leaveRangesToUpdate(): void {
    // A path into the block keeps its other settings managed, but needs the block to be declared.
    const isDeclared = this.cluster.apiServerAccessProfileInput !== undefined;
    ignoreChanges(this.cluster, [isDeclared ? `${PROFILE}[0].authorized_ip_ranges` : PROFILE]);
  }

  private reviewEgress(): void {
    const reason = whyEgressIsUnlisted(this.cluster, this.pools);
    if (!reason) return;
    if (!this.update) {
      this.checks.fail(
        'egressAddresses',
        undefined,
        `The nodes of ${this.cluster.node.path} may be locked out of the API server: ${reason}. ` +
          'List the addresses that their traffic leaves from in egressAddresses, or give [] if ' +
          "the ranges hold them all. Or set timing: 'after-create', which creates the cluster " +
          'open and closes it afterwards.',
      );
    }
    annotate(
      this,
      'warning',
      `The nodes of ${this.cluster.node.path} may lose the API server once the ranges are set: ${reason}. ` +
        'List the addresses that their traffic leaves from in egressAddresses, or give [] if there are none.',
    );
  }
}
