import { setMaxListeners } from 'node:events';
import { setTimeout as sleep } from 'node:timers/promises';
import type { Entry, Journal } from './journal';
import { type Call, failure, methodOf, type Reply, STATUS } from './plugin/grpc';
import { type Change, changeIn, type Diagnostic, errorsIn, withErrors } from './plugin/messages';
import type { ProviderInstance } from './plugin/provider-instance';
import type { Neighbours } from './turns/neighbours';
import { pauseAfter, transientErrorIn } from './turns/retries';
import type { Rulebook, Ruling } from './turns/rulebook';
import { type Applicant, Scheduler } from './turns/scheduler';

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
const WANTS_ONLY_A_SLOT = { label: '', claimsByLane: [[]] };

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

  /** @param onData takes the body of a reply that the gate has no need to read. */
  async serve(
    instance: ProviderInstance,
    call: Call,
    onData: (chunk: Buffer) => void,
  ): Promise<Reply> {
    const method = methodOf(call);
    if (STOP.test(method)) {
      this.halt();
      return instance.interrupt(call);
    }
    if (method === APPLY) return this.apply(instance, call);
    if (UNHINDERED.test(method))
      return this.forward(instance, call, { onData, evenIfHalted: true });

    const turn = await this.scheduler.turnFor({ ...WANTS_ONLY_A_SLOT });
    if (!turn) return this.refusal();
    return this.forward(instance, call, { onData }).finally(turn.end);
  }

  private async apply(instance: ProviderInstance, call: Call): Promise<Reply> {
    const { rulebook, journal, retryForMs } = this.props;
    const change = changeIn(call);
    const { claimsByLane, retryOn } = rulebook.judge(change, instance);
    const entry = journal.open(change, claimsByLane[0] ?? []);

    const refusals: Reply[] = [];
    let deadline: number | undefined;
    for (;;) {
      const reply = await this.attempt(instance, call, claimsByLane, entry);
      const transient = transientErrorIn(reply, change, retryOn);
      if (transient === undefined) return conclusion(change, reply, refusals);

      deadline ??= performance.now() + retryForMs;
      const pause = Math.min(pauseAfter(refusals.length + 1), deadline - performance.now());
      const { signal } = this.halting;
      if (pause <= 0 || signal.aborted) {
        if (refusals.length > 0 && !signal.aborted) entry.gaveUp(transient, retryForMs);
        return conclusion(change, reply, refusals);
      }
      refusals.push(reply);
      entry.willRetry(transient, pause);
      await sleep(pause, undefined, { signal }).catch(() => undefined);
    }
  }

  private async attempt(
    instance: ProviderInstance,
    call: Call,
    claimsByLane: Ruling['claimsByLane'],
    entry: Entry,
  ): Promise<Reply> {
    const applicant: Applicant = { label: entry.label, claimsByLane, onWait: entry.waits };
    const turn = await this.scheduler.turnFor(applicant);
    if (!turn) return this.refusal();
    try {
      const reply = await this.forward(instance, call, { lane: turn.lane, onSend: entry.starts });
      entry.ends(reply.status === STATUS.ok && errorsIn(reply).length === 0);
      return reply;
    } finally {
      turn.end();
    }
  }

  private async forward(
    instance: ProviderInstance,
    call: Call,
    options: {
      lane?: number;
      evenIfHalted?: boolean;
      onSend?: () => void;
      onData?: (chunk: Buffer) => void;
    },
  ): Promise<Reply> {
    let process;
    try {
      process = await instance.processFor(call, options.lane);
    } catch (error) {
      return failure(STATUS.unavailable, (error as Error).message);
    }
    // A provider forgets a request to stop at once, and would run this call in full.
    if (this.halting.signal.aborted && !options.evenIfHalted) return this.refusal();
    options.onSend?.();
    return process.call(call, options.onData);
  }

  private refusal(): Reply {
    const reason = String(this.halting.signal.reason);
    return failure(STATUS.cancelled, `${reason}, so this was not started.`);
  }
}

/** The reply for the engine, with the first error too if the last try has failed differently. */
function conclusion({ action }: Change, last: Reply, refusals: readonly Reply[]): Reply {
  const isAnswered = last.status === STATUS.ok;
  const outcome = isAnswered
    ? last
    : withErrors(refusals.at(-1), [
        { summary: `The ${action} did not finish`, detail: last.reason },
      ]);
  const errors = errorsIn(outcome);
  const [first] = refusals;
  if (!first || errors.length === 0) return outcome;

  const isNew = (error: Diagnostic) =>
    !errors.some(({ summary, detail }) => summary === error.summary && detail === error.detail);
  const earlier = errorsIn(first)
    .filter(isNew)
    .map(({ summary, detail }) => ({ summary: `At the first try: ${summary}`, detail }));
  return withErrors(outcome, earlier);
}
