// A missing edge seldom fails if the prerequisite is done well before the dependent can start.
import type { Inventory } from '../../hazards/inventory';
import type { Resource } from '../../hazards/resource';
import { type Check, mustFollow, type MustFollowProps, type Selector } from '../../hazards/rule';
import { blockAddressOf } from '../../terraform/addresses';
import { oncePer } from '../../terraform/memoized';
import { lookup } from './lookup';
import { USUALLY_COVERED } from './notes';
import { selected, waitsFor } from './selectors';

const lasting = (seconds: number, types: string) =>
  types.split(' ').map((type) => [type, seconds] as const);

/** Rough times for the creates that take more than a moment. */
const SECONDS = new Map([
  ...lasting(10, 'aws_lambda_function aws_vpc azurerm_resource_group google_compute_network'),
  ...lasting(30, 'aws_instance aws_kinesis_firehose_delivery_stream aws_kinesis_stream'),
  ...lasting(30, 'aws_sqs_queue azurerm_log_analytics_workspace azurerm_storage_account'),
  ...lasting(60, 'azurerm_container_app_environment azurerm_private_endpoint'),
  ...lasting(120, 'aws_alb aws_lb aws_nat_gateway azurerm_cosmosdb_account azurerm_key_vault'),
  ...lasting(180, 'google_project google_vpc_access_connector'),
  ...lasting(300, 'aws_db_instance aws_eks_cluster aws_rds_cluster_instance'),
  ...lasting(300, 'azurerm_kubernetes_cluster azurerm_postgresql_flexible_server'),
  ...lasting(300, 'google_container_cluster google_sql_database_instance'),
  ...lasting(1800, 'azurerm_api_management azurerm_virtual_network_gateway'),
]);
const QUICK_SECONDS = 2;
/** Each can take any time. */
const OPEN_ENDED = ['helm_release', 'null_resource', 'terraform_data', 'time_sleep'];

interface Time {
  readonly seconds: number;
  /** How many steps on the way can take any time. They count as taking none. */
  readonly openSteps: number;
}

const NO_TIME: Time = { seconds: 0, openSteps: 0 };
const ANY_TIME: Time = { seconds: 0, openSteps: 1 };

/** When each create of a first apply usually starts and ends. */
class Timetable {
  private readonly ends = new Map<string, Time>();

  constructor(private readonly inventory: Inventory) {}

  startOf(node: string): Time {
    const { order } = this.inventory.estate;
    const before = order.closure(order.dependenciesOf(node), (each) => !this.ends.has(each));
    for (const each of before)
      this.ends.set(each, sumOf(this.latestBefore(each), this.stepAt(each)));
    return this.latestBefore(node);
  }

  endOf(node: string): Time {
    return sumOf(this.startOf(node), this.stepAt(node));
  }

  private latestBefore(node: string): Time {
    const others = this.inventory.estate.order.dependenciesOf(node);
    return Array.from(others, (other) => this.ends.get(other) ?? NO_TIME).reduce(laterOf, NO_TIME);
  }

  private stepAt(node: string): Time {
    const block = this.inventory.estate.blocks.get(blockAddressOf(node));
    if (block?.kind !== 'resource') return block?.isUnread ? ANY_TIME : NO_TIME;
    if (OPEN_ENDED.includes(block.type)) return ANY_TIME;
    const seconds = SECONDS.get(block.type);
    if (seconds === undefined) return { seconds: QUICK_SECONDS, openSteps: 0 };
    const isSure = this.inventory
      .resources(block.type)
      .some(({ instance }) => instance.node === node && !instance.conditions);
    return isSure ? { seconds, openSteps: 0 } : ANY_TIME;
  }
}

function sumOf(one: Time, other: Time): Time {
  return { seconds: one.seconds + other.seconds, openSteps: one.openSteps + other.openSteps };
}

function laterOf(one: Time, other: Time): Time {
  return {
    seconds: Math.max(one.seconds, other.seconds),
    openSteps: Math.max(one.openSteps, other.openSteps),
  };
}

const timetableOf = oncePer((inventory: Inventory) => new Timetable(inventory));

/** In a plan the slow creates may be done already, so nothing has a head start there. */
export function hasHeadStart(earlier: Resource, later: Resource): boolean {
  const { inventory } = later;
  if (inventory.estate.isPlan || earlier.inventory !== inventory) return false;
  const timetable = timetableOf(inventory);
  const end = timetable.endOf(earlier.instance.node);
  const start = timetable.startOf(later.instance.node);
  // The longer the way, the more its time varies.
  return 1.25 * end.seconds + 5 <= start.seconds && end.openSteps <= start.openSteps;
}

/** Two checks for one order. The second gives notes, where all that is missing has a head start. */
export function notedIfHeadStart(props: MustFollowProps): Check[] {
  const prerequisitesOf = lookup(props.prerequisites);
  const isCovered = (dependent: Resource, parents: readonly string[]) => {
    const missing = parents
      .flatMap((parent) => prerequisitesOf(dependent, parent))
      .filter((other) => !waitsFor(dependent, other));
    return missing.length > 0 && missing.every((other) => hasHeadStart(other, dependent));
  };
  const where = (covered: boolean) =>
    Object.entries(props.dependents).map(([type, source]): [string, Selector] => [
      type,
      (dependent) => {
        const parents = selected(source, dependent);
        return isCovered(dependent, parents) === covered ? parents : [];
      },
    ]);
  return [
    mustFollow({ ...props, dependents: Object.fromEntries(where(false)) }),
    mustFollow({ ...props, dependents: Object.fromEntries(where(true)), note: USUALLY_COVERED }),
  ];
}
