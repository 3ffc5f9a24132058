import { doubtfulSymbol } from '../symbols';
import { Unknown } from '../values';

/** The value of what leads back to itself. */
export const CYCLIC = new Unknown(doubtfulSymbol('', 'cycle'));

/** How many values may be in the making at once. Each takes a few dozen stack frames. */
const MAX_DEPTH = 40;

let depth = 0;

class TooDeep extends Error {
  constructor(readonly lazy: Lazy<unknown>) {
    super();
  }
}

/**
 * A value that is worked out when it is first read. A chain of ten thousand locals or modules would
 * overflow the stack, so a read that goes too deep is abandoned, done on its own, and tried again.
 */
export class Lazy<T> {
  private isBusy = false;

  /**
   * @param compute is let go once it has given the value, with all that it holds
   * @param value stands in until then, where the value leads back to itself, which Terraform refuses
   */
  constructor(
    private compute: (() => T) | undefined,
    private value: T,
  ) {}

  get(): T {
    if (!this.compute || this.isBusy) return this.value;
    if (depth >= MAX_DEPTH) throw new TooDeep(this);
    if (depth > 0) return this.run();

    const waiting: Lazy<unknown>[] = [this];
    for (let top = waiting.at(-1); top; top = waiting.at(-1)) {
      try {
        top.run();
        waiting.pop();
      } catch (error) {
        if (!(error instanceof TooDeep)) throw error;
        top.isBusy = true;
        waiting.push(error.lazy);
      }
    }
    return this.get();
  }

  private run(): T {
    this.isBusy = true;
    depth++;
    try {
      if (this.compute) this.value = this.compute();
      this.compute = undefined;
      return this.value;
    } finally {
      this.isBusy = false;
      depth--;
    }
  }
}

/** Lazy values by name. */
export class LazyMap<T> {
  private readonly values = new Map<string, Lazy<T>>();

  constructor(private readonly whenCyclic: T) {}

  get(name: string, compute: () => T): T {
    let lazy = this.values.get(name);
    if (!lazy) this.values.set(name, (lazy = new Lazy(compute, this.whenCyclic)));
    return lazy.get();
  }
}
