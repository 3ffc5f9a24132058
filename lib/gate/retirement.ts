// The engine never says that it is done with a provider, so this is inferred from its later calls.
// A process that is ended too soon is started again, but then signs in again, which may fail hours later.
import { providerNameOf } from '../terraform/addresses';
import { groupBy } from '../terraform/collections';
import type { Instance } from '../terraform/estate';
import type { KnownPlan } from './plan/known-plan';
import type { PlanSource } from './plan/plan-source';
import { type Call, methodOf } from './plugin/grpc';
import { changeIn } from './plugin/messages';
import { APPLY, CONFIGURE, type ProviderInstance } from './plugin/provider-instance';
import type { ProviderPool } from './plugin/provider-pool';
import { stepsOf } from './schedule/prerequisites';

const VALIDATE_PROVIDER = /^(Prepare|Validate)ProviderConfig$/;
/** So few idle processes of one provider are not worth a look at the plan. */
const IDLE_KEPT = 2;

export class Retirement {
  readonly pools: ProviderPool[] = [];
  /** The open connections. */
  readonly instances = new Set<ProviderInstance>();
  private readonly sent: { readonly via: ProviderInstance; readonly call: Call }[] = [];
  /** The planned instances that each request may be for, as far as they have been looked up. */
  private readonly served: { readonly via: ProviderInstance; readonly planned: Instance }[] = [];
  private isApplying = false;

  constructor(private readonly plan: Pick<PlanSource, 'load'>) {}

  /** Ends the processes that a call shows to be finished. */
  async notice(caller: ProviderInstance, call: Call): Promise<void> {
    for (const finished of await this.finishedBefore(caller, call))
      if (finished.isIdleSince(caller)) finished.retire();
  }

  private finishedBefore(
    caller: ProviderInstance,
    call: Call,
  ): ProviderInstance[] | Promise<ProviderInstance[]> {
    const method = methodOf(call);
    const idle = () => [...this.instances].filter((other) => other.isIdleSince(caller));
    const aliases = () => idle().filter(({ pool }) => pool === caller.pool);
    const hasOnlyPlanned = ({ hasChangedAnything }: ProviderInstance) => !hasChangedAnything;

    // The same provider block comes again in the next walk of the graph.
    if (VALIDATE_PROVIDER.test(method))
      return aliases().filter((other) => hasOnlyPlanned(other) && other.hasBlockOf(call));

    // A block that is configured this late has waited for the resources of earlier ones.
    if (CONFIGURE.test(method)) {
      const older = aliases()
        .sort((a, b) => b.answeredAt - a.answeredAt)
        .slice(IDLE_KEPT);
      // While the engine plans, a guess will do: the apply has to sign in later still.
      if (!this.isApplying || older.length === 0) return older;
      return this.plan.load().then((plan) => (plan ? this.withoutWork(aliases(), plan) : []));
    }

    if (method !== APPLY) return [];
    this.sent.push({ via: caller, call });
    if (this.isApplying) return [];
    this.isApplying = true;
    for (const pool of this.pools) pool.stopUnused();
    return idle().filter(hasOnlyPlanned);
  }

  /** Those whose provider configuration has had all that the plan holds for it. */
  private withoutWork(idle: ProviderInstance[], plan: KnownPlan): ProviderInstance[] {
    for (const { via, call } of this.sent.splice(0))
      for (const planned of plan.candidatesFor(changeIn(call))) this.served.push({ via, planned });
    const requests = groupBy(this.served, ({ planned }) => planned.address);
    const isOpen = (each: Instance) =>
      (requests.get(each.address)?.length ?? 0) < stepsOf(each, plan).length;
    const open = [...plan.estate.instances('*').filter(isOpen), ...plan.lateReads()];
    const busy = new Set(open.map(({ provider }) => provider));
    // A plan does not say which alias deletes what has left the configuration.
    const deleting = new Set(open.filter(isDeleted).map(({ type }) => providerNameOf(type)));

    const byConnection = groupBy(this.served, ({ via }) => via);
    return idle.filter((connection) =>
      byConnection
        .get(connection)
        ?.every(
          ({ planned: { provider, type } }) =>
            !busy.has(provider) && !deleting.has(providerNameOf(type)),
        ),
    );
  }
}

const isDeleted = ({ action }: Instance) => action === 'delete';
