import { setMaxListeners } from 'node:events';
import { setTimeout as sleep } from 'node:timers/promises';
import type { Journal } from './journal';
import { type Call, type Caller, failure, methodOf, type Reply, STATUS } from './plugin/grpc';
import { changeIn, errorsIn } from './plugin/messages';
import type { ProviderInstance, Send } from './plugin/provider-instance';
import type { Neighbours } from './locks/neighbours';
import { Retries, type Retry } from './schedule/retries';
import type { Rulebook } from './schedule/rulebook';
import { Scheduler } from './schedule/scheduler';

export interface DispatcherProps {
  /** How many calls may run at once. */
  readonly slots: number;
  readonly retryForMs: number;
  readonly rulebook: Rulebook;
  readonly neighbours: Neighbours;
  readonly journal: Journal;
}

export const APPLY = 'ApplyResourceChange';
const STOP = /^Stop(Provider)?$/;
/**
 * These never wait, and still pass after an interrupt: they let go of a lease or store the state,
 * or the engine does not count them either.
 */
const UNHINDERED =
  /^(Get.*Schemas?|(Renew|Close)EphemeralResource|CallFunction)$|State(Store|Bytes)|(Lock|Unlock|Get|Delete)States?$/;

/** Decides when each call goes on to its provider, and how often. */
export class Dispatcher {
  hasFailed = false;
  private readonly halting = new AbortController();
  private readonly scheduler: Scheduler;

  constructor(private readonly props: DispatcherProps) {
    const { signal } = this.halting;
    setMaxListeners(0, signal);
    this.scheduler = new Scheduler(props.slots, props.neighbours, signal, this.fail);
  }

  /** Starts nothing more. What runs goes on, and its result reaches the engine. */
  readonly halt = (reason = 'The apply was interrupted'): void => {
    this.halting.abort(reason);
  };

  /** For a fault of the gate's own. */
  readonly fail = (error: unknown): void => {
    if (!this.hasFailed) this.props.journal.failed(error);
    this.hasFailed = true;
    this.halt('The gate has failed');
  };

  async serve(instance: ProviderInstance, call: Call, caller: Caller): Promise<void> {
    const method = methodOf(call);
    if (method === APPLY) return this.apply(instance, call, caller);
    if (STOP.test(method)) {
      this.halt();
      return caller.answer(await instance.interrupt(call));
    }
    const send: Send = (process) => process.call(call, caller.write);
    if (UNHINDERED.test(method)) return caller.answer(await instance.withProcess(call, 0, send));

    const turn = await this.scheduler.turnFor({ label: method, claimsByLane: [[]] });
    if (!turn) return caller.answer(this.refusal());
    const reply = instance.withProcess(call, 0, this.ifStillWanted(caller, send));
    return caller.answer(await reply.finally(turn.end));
  }

  private async apply(instance: ProviderInstance, call: Call, caller: Caller): Promise<void> {
    const { rulebook, journal, retryForMs } = this.props;
    const { signal } = this.halting;
    const change = changeIn(call);
    const { claimsByLane, retryOn } = rulebook.judge(change, instance);
    const entry = journal.open(change, claimsByLane[0] ?? []);
    const retries = new Retries(change, retryOn, retryForMs);
    const send = this.ifStillWanted(caller, (process) => {
      entry.onStart();
      return process.call(call);
    });

    for (;;) {
      const turn = await this.scheduler.turnFor({ ...entry, claimsByLane });
      if (!turn) return caller.answer(retries.conclusion(this.refusal()));
      let retry: Retry | undefined;
      try {
        const reply = await instance.withProcess(call, turn.lane, send);
        entry.onEnd(reply.status === STATUS.ok && errorsIn(reply).length === 0);
        retry = signal.aborted ? undefined : retries.after(reply);
        if (retry) entry.onTransientError(retry);
        // The next change starts only when the engine has this result, and a kill cannot lose it.
        if (!retry?.pauseMs) {
          await caller.answer(retries.conclusion(reply));
          return;
        }
      } finally {
        turn.end();
      }
      await sleep(retry.pauseMs, undefined, { signal }).catch(() => undefined);
    }
  }

  /**
   * Looks again at the last moment, since a process may take a while to start. A provider forgets
   * a request to stop at once, and would run a later call in full.
   */
  private ifStillWanted(caller: Caller, send: Send): Send {
    return (process) =>
      this.halting.signal.aborted || caller.hasLeft
        ? Promise.resolve(this.refusal())
        : send(process);
  }

  private refusal(): Reply {
    const reason = String(this.halting.signal.reason);
    return failure(STATUS.cancelled, `${reason}, so this was not started.`);
  }
}
