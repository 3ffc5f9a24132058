import { once } from 'node:events';
import { readRequest } from '../plugin/change-messages';
import { type Call, type Caller, failure, type Reply, STATUS } from '../plugin/grpc';
import type { ProviderInstance, Send } from '../plugin/provider-instance';
import type { Delivery, Try } from './delivery';
import type { Applicant, Scheduler, Turn } from './scheduler';
import { lengthened } from './timeouts';

/** A reply, and the turn in which it came. */
export interface Sent {
  readonly reply: Reply;
  readonly endTurn: () => void;
}

/** Takes calls to their providers, each in its turn, and notes which changes ran side by side. */
export class Courier {
  private readonly running = new Map<Delivery, Try>();
  private readonly halting: Promise<Reply>;

  /** @param needsOf gives what the scheduler must know of a change at this moment. */
  constructor(
    private readonly scheduler: Pick<Scheduler, 'turnFor'>,
    private readonly halted: AbortSignal,
    private readonly needsOf: (delivery: Delivery) => Pick<Applicant, 'claimsByLane' | 'backlog'>,
  ) {
    this.halting = once(halted, 'abort').then(() => this.refusal());
  }

  /** Sends a change once. The caller ends the turn. */
  async send(delivery: Delivery, caller?: Caller): Promise<Sent> {
    const { entry, instance } = delivery;
    const { call, restore } = lengthened(delivery);
    const turn = await this.scheduler.turnFor({
      label: entry.label,
      get address() {
        return entry.address;
      },
      onWait: entry.onWait,
      ...this.needsOf(delivery),
    });
    if (!turn) return { reply: this.refusal(), endTurn: () => undefined };

    const reply = await instance.withProcess(
      call,
      turn.lane,
      this.ifStillWanted(turn, caller, (process) =>
        this.record(delivery, async () => restore(await process.call(call))),
      ),
    );
    return { reply, endTurn: turn.end };
  }

  /** Passes on a call that needs no turn on a parent, only one of the user's slots. */
  async pass(instance: ProviderInstance, call: Call, caller?: Caller): Promise<Reply> {
    // It goes first: it is short, and the change that the engine plans with it may be the most urgent.
    const turn = await this.scheduler.turnFor({
      label: 'a read',
      claimsByLane: [[]],
      backlog: Number.MAX_SAFE_INTEGER,
    });
    if (!turn) return this.refusal();
    const send = this.ifStillWanted(turn, caller, (process) => process.call(call, caller?.write));
    return instance.withProcess(call, 0, send).finally(turn.end);
  }

  /** Asks for the object that a reply to a change has left, or else the one that the change found. */
  read({ instance, call }: Delivery, outcome?: Reply): Promise<Reply> {
    return this.ask(instance, readRequest(call, outcome));
  }

  /** For a call of the gate's own. The engine does not know of it, so it would not cancel it. */
  ask(instance: ProviderInstance, call: Call): Promise<Reply> {
    return Promise.race([this.pass(instance, call), this.halting]);
  }

  private refusal(): Reply {
    return failure(STATUS.cancelled, `${String(this.halted.reason)}, so this was not started.`);
  }

  private async record(delivery: Delivery, send: () => Promise<Reply>): Promise<Reply> {
    const attempt: Try = { start: performance.now(), beside: new Set(this.running.keys()) };
    for (const other of this.running.values()) other.beside.add(delivery);
    this.running.set(delivery, attempt);
    delivery.tries.push(attempt);
    delivery.entry.onStart();
    const reply = await send().finally(() => this.running.delete(delivery));
    Object.assign(attempt, { reply, end: performance.now() });
    delivery.entry.onEnd(delivery.hasSucceeded);
    return reply;
  }

  /**
   * Looks again at the last moment, since a slot or a process may have taken a while. A lease can end
   * meanwhile, and a provider forgets a request to stop at once, and would run a later call in full.
   */
  private ifStillWanted(turn: Turn, caller: Caller | undefined, send: Send): Send {
    return async (process) => {
      await turn.assure();
      return this.halted.aborted || caller?.hasLeft ? this.refusal() : send(process);
    };
  }
}
