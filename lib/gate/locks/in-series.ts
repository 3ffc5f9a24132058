import type { Request, Turns } from './neighbours';

/**
 * Takes each turn in a shared store and then on this machine, where applies may run that name no
 * store or another. Whoever has the second waits for nothing more, so the two cannot deadlock.
 */
export class InSeries implements Turns {
  readonly isShared = true;
  readonly failed: AbortSignal;

  constructor(
    private readonly shared: Turns,
    private readonly local: Turns,
  ) {
    this.failed = AbortSignal.any([shared.failed, local.failed]);
  }

  get isCertain(): boolean {
    return this.shared.isCertain;
  }

  request(request: Request): () => void {
    let endLocal: (() => void) | undefined;
    const onTurn = () => (endLocal = this.local.request(request));
    const endShared = this.shared.request({ ...request, onTurn });
    return () => {
      endLocal?.();
      endShared();
    };
  }

  async leave(): Promise<void> {
    await Promise.all([this.local.leave(), this.shared.leave()]);
  }
}
