// Starts the user's command so that its engine, and no other, calls the providers through the gate.
import { join } from 'node:path';
import type { Dispatcher } from './dispatcher';
import { type Invocation, parseInvocation } from './engine/invocation';
import type { Janitor } from './engine/janitor';
import type { Engine } from './engine/locate';
import { NestedEngines } from './engine/nested';
import { type EngineProcess, isBusy, runsProvisioner } from './engine/processes';
import { reattachment, withReattachments } from './engine/reattach';
import { EngineRun, type Exit } from './engine/run';
import { departureFrom } from './engine/wrapper';
import type { PlanSource } from './plan/plan-source';
import type { GatedProvider } from './plugin/provider-pool';
import { Proxy } from './proxy';
import { whenIdle } from './slots';

export interface GatedEngineProps {
  readonly engine: Engine;
  readonly args: readonly string[];
  /** The `-parallelism` that we have added to the arguments, if any. */
  readonly raisedTo?: number;
  /** What the engine behind any wrapper is expected to do. */
  readonly invocation: Invocation;
  readonly mayHaveProvisioners: boolean;
  readonly providers: readonly GatedProvider[];
  readonly plan: PlanSource;
  readonly runFolder: string;
  readonly janitor: Janitor;
}

export class GatedEngine {
  private readonly nested: NestedEngines;
  private run?: EngineRun;

  constructor(private readonly props: GatedEngineProps) {
    const { runFolder, mayHaveProvisioners, providers } = props;
    this.nested = new NestedEngines(runFolder, mayHaveProvisioners && providers.length > 0);
  }

  /** Whether the engine computes, or runs a provisioner. */
  readonly isAtWork = (): boolean => {
    const pid = this.pid();
    return pid !== undefined && (isBusy(pid) || runsProvisioner(pid));
  };

  /** Resolves when the command has ended. */
  async runThrough(dispatcher: Dispatcher): Promise<Exit> {
    const { engine, args, raisedTo, plan, janitor } = this.props;
    const proxy = new Proxy({
      dispatcher,
      plan,
      findEngine: () => this.pid() !== undefined,
      afterChange: raisedTo === undefined ? undefined : whenIdle(this.pid),
    });
    try {
      const ours = await this.listen(proxy);
      const env = this.nested.withRedirection(withReattachments(engine.env, ours));
      this.run = new EngineRun({ ...engine, env, args }, janitor, {
        onEngine: (found) => {
          this.follow(found, dispatcher);
        },
        onSignal: () => {
          dispatcher.halt();
          plan.close();
        },
      });
      return await this.run.exit;
    } finally {
      proxy.close();
    }
  }

  private readonly pid = (): number | undefined => this.run?.engine()?.pid;

  /** Returns the entries that lead the engine to the proxy. */
  private async listen(proxy: Proxy) {
    const { providers, runFolder } = this.props;
    const watched = await this.nested.watchedProcess();
    const entries = providers.map(async ({ address, protocol, pool }, index) => {
      await proxy.listen(join(runFolder, `p${index}`), pool);
      return [address, reattachment(this.nested.pathTo(`p${index}`), protocol, watched)] as const;
    });
    return Object.fromEntries(await Promise.all(entries));
  }

  /** Gives the providers the environment of the engine that really runs, or stops that engine. */
  private follow(found: EngineProcess | undefined, dispatcher: Dispatcher): void {
    const { engine: wrapper, invocation, raisedTo, providers, plan } = this.props;
    this.nested.admitOnly(found && parseInvocation(found.args, found.env) ? found : undefined);
    if (!found) return;
    const env = this.nested.withoutGate(found.env);
    for (const { pool } of providers) pool.adopt(env);
    plan.follow({ ...found, env });

    const reattaches = providers.length > 0;
    const departure = departureFrom({ wrapper, invocation, reattaches, raisedTo }, found);
    if (!departure) return;
    dispatcher.fail(departure);
    this.run?.signal('SIGINT');
  }
}
