import { type Launch, ProviderProcess } from './provider-process';

/** The processes of one provider. */
export class ProviderPool {
  private readonly all: ProviderProcess[] = [];
  private unconfigured?: ProviderProcess;
  private isUsed = false;
  private isClosed = false;

  constructor(private readonly launch: Launch) {}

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
    if (this.isUsed) return;
    void this.unconfigured?.stop();
    this.unconfigured = undefined;
  }

  async close(): Promise<void> {
    this.isClosed = true;
    await Promise.all(this.all.map((process) => process.stop()));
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
