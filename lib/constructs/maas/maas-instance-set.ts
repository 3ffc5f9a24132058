import type { Construct } from 'constructs';
import { guardAddress } from '../shared/address-guard';
import { type AdoptionProps, checkAdoption } from '../shared/adoption';
import { isDeferred } from '../shared/checks';
import { OrderedConstruct, type OrderedConstructProps } from '../shared/ordered-construct';
import { type Arguments, unlessEmpty } from './binding';
import {
  deploymentArguments,
  type MaasDeploymentProps,
  type MaasNetworkInterface,
} from './deployment';
import { listOf, spelled } from './input';
import { INSTANCE_TYPE, instanceTimeouts, MaasInstance } from './maas-instance';

/**
 * The props of `MaasInstanceSet`. A machine must meet every constraint that is set when MAAS picks
 * it. A later change to one leaves the deployed servers alone.
 */
export interface MaasInstanceSetProps extends MaasDeploymentProps, OrderedConstructProps {
  /** How many servers to deploy; not a token. Lowering it releases the last ones. */
  readonly count: number;
  /**
   * The resource pool to take machines from.
   * @default any
   */
  readonly pool?: string;
  /**
   * The availability zone to take machines from.
   * @default any
   */
  readonly zone?: string;
  /**
   * The names of tags that a machine must all have.
   * @default none
   */
  readonly tags?: readonly string[];
  /**
   * The fewest processor cores.
   * @default any number
   */
  readonly minCpuCount?: number;
  /**
   * The least memory, in MiB.
   * @default any amount
   */
  readonly minMemory?: number;
  /**
   * The old addresses of the first instances, in order.
   * @default they are new
   */
  readonly movedFrom?: readonly string[];
  /**
   * The system IDs or host names of deployed servers that become the first instances, in order.
   * @default they are new
   */
  readonly importId?: readonly string[];
}

const MAX_COUNT = 10_000;

/**
 * Several like servers, on machines that MAAS picks by pool, zone or tag. They start together, once
 * every machine of the stack that MAAS could pick is commissioned, set up and tagged.
 *
 * `timeouts.create` and `timeouts.delete` default to 60 minutes.
 */
export class MaasInstanceSet extends OrderedConstruct {
  /** The deployed servers. */
  readonly instances: readonly MaasInstance[];

  constructor(scope: Construct, id: string, props: MaasInstanceSetProps) {
    super(scope, id, props);
    const { checks } = this;
    const { count } = props;
    if (isDeferred(count)) {
      checks.fail('count', count, 'Each instance has its own address, so use a literal number.');
    }
    checks.integer('count', count, 0, MAX_COUNT);
    const config = {
      ...this.meta,
      allocation: this.constraintsOf(props),
      deployment: { props, blocks: deploymentArguments(checks, props) },
      timeouts: instanceTimeouts(checks, props.timeouts),
    };
    const interfaces: readonly MaasNetworkInterface[] = Array.isArray(props.networkInterfaces)
      ? props.networkInterfaces
      : [];
    const fixed = interfaces.find(({ ipAddress }) => ipAddress !== undefined);
    if (fixed && count > 1) {
      const remedy = 'Servers cannot share an address. Omit it, or use MaasMachineInstance.';
      checks.fail(`the ipAddress of ${fixed.name}`, fixed.ipAddress, remedy);
    }

    this.instances = this.adoptionsOf(props).map((adoption, index) =>
      this.track(new MaasInstance(this, String(index), { ...config, adoption })),
    );
    // Its servers have no names, so the set is known by where it takes them from.
    const [first] = this.instances;
    if (!first) return;
    guardAddress(first, {
      parent: 'sets',
      identity: { pool: props.pool, zone: props.zone, tags: props.tags },
      loss: 'release and wipe every server of the set',
      movedFrom: props.movedFrom?.[0],
    });
  }

  private constraintsOf(props: MaasInstanceSetProps): Arguments | undefined {
    const { checks } = this;
    const minimum = (prop: string, value: number | undefined) =>
      value === undefined ? undefined : checks.integer(prop, value, 0, 2 ** 31 - 1);
    return unlessEmpty({
      pool: spelled(checks, 'group', 'pool', props.pool),
      zone: spelled(checks, 'group', 'zone', props.zone),
      tags: listOf(checks, 'tags', props.tags, (tag, prop) =>
        spelled(checks, 'tag', prop, checks.required(prop, tag)),
      ),
      min_cpu_count: minimum('minCpuCount', props.minCpuCount),
      min_memory: minimum('minMemory', props.minMemory),
    });
  }

  /** One entry for each instance, adopted or not. */
  private adoptionsOf({ count, movedFrom, importId }: MaasInstanceSetProps): AdoptionProps[] {
    const { checks } = this;
    for (const [prop, list] of Object.entries({ movedFrom, importId })) {
      if (isDeferred(list)) {
        checks.fail(
          prop,
          list,
          'Its length decides what is declared: list the entries one by one.',
        );
      }
      listOf(checks, prop, list, (item, itemProp) => {
        if (list?.indexOf(item) === list?.lastIndexOf(item)) return;
        checks.fail(itemProp, item, 'List each server once.');
      });
      if (list && list.length > count) {
        checks.fail('count', count, `Raise it to at least the ${list.length} entries of ${prop}.`);
      }
    }
    return Array.from({ length: count }, (_, index) => {
      const adoption = { movedFrom: movedFrom?.[index], importId: importId?.[index] };
      checkAdoption(checks, INSTANCE_TYPE, adoption);
      return adoption;
    });
  }
}
