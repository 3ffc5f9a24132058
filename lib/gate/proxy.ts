import { APPLY, type Dispatcher } from './dispatcher';
import type { PlanSource } from './plan/plan-source';
import { type Call, type Caller, failure, methodOf, STATUS } from './plugin/grpc';
import { CONFIGURE, ProviderInstance } from './plugin/provider-instance';
import type { ProviderPool } from './plugin/provider-pool';
import { PluginServer } from './plugin/server';

export interface ProxyProps {
  readonly dispatcher: Dispatcher;
  readonly plan: PlanSource;
  /** Is called as each connection opens and closes. Returns whether we know the engine behind it. */
  readonly findEngine: () => boolean;
  /** Resolves when the engine has recorded the results that it was given. */
  readonly afterChange?: () => Promise<void>;
}

const VALIDATE_PROVIDER = /^(Prepare|Validate)ProviderConfig$/;
/** A provider may not be able to sign in again hours later, so the usual few are never retired. */
const IDLE_KEPT = 2;

/** Takes the engine's calls, and hands each to the dispatcher with its provider instance. */
export class Proxy {
  private readonly server = new PluginServer();
  private readonly instances = new Set<ProviderInstance>();
  private readonly pools: ProviderPool[] = [];
  private isApplying = false;

  constructor(private readonly props: ProxyProps) {}

  listen(path: string, pool: ProviderPool): Promise<void> {
    const { findEngine, dispatcher } = this.props;
    this.pools.push(pool);
    return this.server.listen(path, () => {
      const isKnown = findEngine();
      const instance = new ProviderInstance(pool);
      this.instances.add(instance);
      return {
        receive: (call, caller) => {
          const unknown =
            'The gate cannot read the environment of this engine, so it starts no provider for it.';
          if (isKnown) this.receive(instance, call, caller).catch(dispatcher.fail);
          else void caller.answer(failure(STATUS.unavailable, unknown));
        },
        onClose: () => {
          this.instances.delete(instance);
          findEngine();
        },
      };
    });
  }

  close(): void {
    this.server.close();
  }

  private async receive(instance: ProviderInstance, call: Call, caller: Caller): Promise<void> {
    const { dispatcher, plan, afterChange } = this.props;
    try {
      this.retireFinished(instance, call);
      await instance.attend(call, async () => {
        if (methodOf(call) === APPLY) {
          caller.afterReply = afterChange;
          await plan.beforeChange(instance, call);
        }
        await dispatcher.serve(instance, call, caller);
      });
    } catch (error) {
      dispatcher.fail(error);
      await caller.answer(failure(STATUS.unavailable, 'The gate has failed.'));
    }
    const { chunks, status = STATUS.unavailable } = caller.sent;
    plan.observe(instance, call, () => ({ body: Buffer.concat(chunks), status, reason: '' }));
  }

  /** The engine never says that it is done with a provider, so this is inferred from later calls. */
  private retireFinished(instance: ProviderInstance, call: Call): void {
    const method = methodOf(call);
    const idle = () => [...this.instances].filter((other) => other.isIdleSince(instance));
    const planners = () => idle().filter(({ hasChangedAnything }) => !hasChangedAnything);
    let finished: ProviderInstance[] = [];
    if (VALIDATE_PROVIDER.test(method)) {
      // The same provider block comes again in the next walk of the graph.
      finished = planners().filter(
        (other) => other.pool === instance.pool && other.hasBlockOf(call),
      );
    } else if (CONFIGURE.test(method)) {
      // A block that is configured this late has waited for the resources of earlier ones.
      finished = idle()
        .filter(({ pool }) => pool === instance.pool)
        .sort((a, b) => b.answeredAt - a.answeredAt)
        .slice(IDLE_KEPT);
    } else if (method === APPLY && !this.isApplying) {
      this.isApplying = true;
      finished = planners();
      for (const pool of this.pools) pool.stopUnused();
    }
    for (const other of finished) other.retire();
  }
}
