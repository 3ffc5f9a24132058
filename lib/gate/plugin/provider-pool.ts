import { type Launch, ProviderProcess } from './provider-process';

/** The processes of one provider. */
export class ProviderPool {
  private readonly all: ProviderProcess[] = [];
  private unconfigured?: ProviderProcess;
  private isClosed = false;

  constructor(private readonly launch: Launch) {}

  /** Serves all that needs no configuration: schemas, validation and functions. */
  shared(): ProviderProcess {
    if (!this.unconfigured || this.unconfigured.hasEnded) {
      if (this.isClosed) throw new Error('The apply has ended.');
      this.unconfigured = new ProviderProcess(this.launch);
      this.all.push(this.unconfigured);
    }
    return this.unconfigured;
  }

  /** A process that nobody has configured, and that nobody else will. */
  take(): ProviderProcess {
    const taken = this.shared();
    this.unconfigured = undefined;
    return taken;
  }

  async close(): Promise<void> {
    this.isClosed = true;
    await Promise.all(this.all.map((process) => process.stop()));
  }
}
