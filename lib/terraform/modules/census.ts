import { InputError } from '../input-error';
import type { Declared } from './module';

/** Of modules, and of the resources that a rule or an expression reads. */
export const MAX_INSTANCES = 250_000;

/** Counts instances before they are made. */
export class Census {
  private total = 0;

  add({ address, file, start }: Declared, size: number): void {
    if ((this.total += size) <= MAX_INSTANCES) return;
    throw new InputError(
      `${file.source.at(start)}: With ${address}, the configuration has more than the limit of ${MAX_INSTANCES} instances. Split it into several root modules.`,
    );
  }
}
