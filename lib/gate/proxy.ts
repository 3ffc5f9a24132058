import type { Dispatcher } from './dispatcher';
import type { PlanSource } from './plan/plan-source';
import { type Call, type Caller, failure, methodOf, STATUS } from './plugin/grpc';
import { APPLY, ProviderInstance } from './plugin/provider-instance';
import type { ProviderPool } from './plugin/provider-pool';
import { PluginServer } from './plugin/server';
import { Retirement } from './retirement';

export interface ProxyProps {
  readonly dispatcher: Dispatcher;
  readonly plan: PlanSource;
  /** Is called as each connection opens and closes. Returns whether we know the engine behind it. */
  readonly findEngine: () => boolean;
  /** Resolves when the engine has recorded the results that it was given. */
  readonly afterChange?: () => Promise<void>;
}

/** Takes the engine's calls, and hands each to the dispatcher with its provider instance. */
export class Proxy {
  private readonly server = new PluginServer();
  private readonly retirement: Retirement;

  constructor(private readonly props: ProxyProps) {
    this.retirement = new Retirement(props.plan);
  }

  listen(path: string, pool: ProviderPool): Promise<void> {
    const { findEngine, dispatcher } = this.props;
    const { pools, instances } = this.retirement;
    pools.push(pool);
    return this.server.listen(path, () => {
      const isKnown = findEngine();
      const instance = new ProviderInstance(pool);
      instances.add(instance);
      return {
        receive: (call, caller) => {
          const unknown =
            'The gate cannot read the environment of this engine, so it starts no provider for it.';
          if (isKnown) this.receive(instance, call, caller).catch(dispatcher.fail);
          else void caller.answer(failure(STATUS.unavailable, unknown));
        },
        onClose: () => {
          instances.delete(instance);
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
      await instance.attend(call, async () => {
        await this.retirement.notice(instance, call);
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
}
