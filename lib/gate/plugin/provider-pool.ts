import type { Environment } from '../engine/invocation';
import { type Launch, ProviderProcess } from './provider-process';

export interface GatedProvider {
  readonly address: string;
  readonly protocol: number;
  readonly pool: ProviderPool;
}

/** The processes of one provider. */
export class ProviderPool {
  private readonly all: ProviderProcess[] = [];
  private unconfigured?: ProviderProcess;
  private isUsed = false;
  private isClosed = false;

  constructor(private launch: Launch) {}

  get executable(): string {
    return this.launch.executable;
  }

  get env(): Environment {
    return this.launch.env;
  }

  /** From now on, processes get this environment. A spare one that has another is ended. */
  adopt(env: Environment): void {
    if (stated(env) === stated(this.launch.env)) return;
    this.launch = { ...this.launch, env };
    this.stopSpare();
  }

  /** The version of the protocol, which only a running provider tells. */
  protocol(): Promise<number> {
    return this.spare().protocol;
  }

  /** Serves all that needs no configuration: schemas, validation and functions. */
  shared(): ProviderProcess {
    this.isUsed = true;
    return this.spare();
  }

  /** A process that nobody has configured, and that nobody else will. */
  take(): ProviderProcess {
    const taken = this.shared();
    this.unconfigured = undefined;
    return taken;
  }

  /** A lock file may name a provider that the engine has no use for. */
  stopUnused(): void {
    if (!this.isUsed) this.stopSpare();
  }

  async close(): Promise<void> {
    this.isClosed = true;
    await Promise.all(this.all.map((process) => process.stop()));
  }

  private stopSpare(): void {
    void this.unconfigured?.stop();
    this.unconfigured = undefined;
  }

  private spare(): ProviderProcess {
    if (!this.unconfigured || this.unconfigured.hasEnded) {
      if (this.isClosed) throw new Error('The apply has ended.');
      this.unconfigured = new ProviderProcess(this.launch);
      this.all.push(this.unconfigured);
    }
    return this.unconfigured;
  }
}

function stated(env: Environment): string {
  return JSON.stringify(env, Object.keys(env).sort());
}
