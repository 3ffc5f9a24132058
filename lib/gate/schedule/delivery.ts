import { oncePer } from '../../terraform/memoized';
import { isMap, isTuple, spellingOf, type Value } from '../../terraform/values';
import type { Entry } from '../journal';
import { configurationIn, stateIn } from '../plugin/change-messages';
import type { Call, Reply } from '../plugin/grpc';
import { type Attributes, type Change, errorTextsIn, returnsState } from '../plugin/messages';
import type { ProviderInstance } from '../plugin/provider-instance';
import { isEmpty } from './comparison';
import type { Ruling } from './rulebook';

/** One time that a change was sent to its provider. */
export interface Try {
  readonly start: number;
  /** Both are absent while it runs. */
  end?: number;
  reply?: Reply;
  /** The other changes that ran during any part of it. */
  readonly beside: Set<Delivery>;
}

/** The engine fails a create that returns no state and no error. The provider made it, and then did not find it. */
export const VANISHED = 'The provider did not find the object that it had just created.';

/** One change on its way through the gate, from its arrival to its answer. */
export class Delivery {
  readonly tries: Try[] = [];
  /** The least time that the provider is to give it. */
  timeoutMs?: number;
  /** Resolves when the engine has its answer. */
  readonly ended: Promise<void>;
  end!: () => void;
  private written?: Attributes;

  constructor(
    readonly change: Change,
    readonly call: Call,
    readonly instance: ProviderInstance,
    readonly entry: Entry,
    readonly ruling: Ruling,
  ) {
    this.ended = new Promise((resolve) => (this.end = resolve));
  }

  get type(): string {
    return this.change.type;
  }

  get action(): Change['action'] {
    return this.change.action;
  }

  get label(): string {
    return this.entry.label;
  }

  get lastTry(): Try | undefined {
    return this.tries.at(-1);
  }

  get isRunning(): boolean {
    return this.lastTry !== undefined && this.lastTry.reply === undefined;
  }

  get hasSucceeded(): boolean {
    const reply = this.lastTry?.reply;
    return reply !== undefined && this.errorsIn(reply).length === 0;
  }

  /** The object as it is known to exist: before an update or a delete, and after a create. */
  get object(): Attributes | undefined {
    if (this.action !== 'create') return this.change.states[0];
    const reply = this.lastTry?.reply;
    return reply && stateIn(reply);
  }

  /** What the user has set. A delete has no configuration, so its state stands in. */
  get configuration(): Attributes {
    return (this.written ??= new Map(
      [...(this.action === 'delete' ? (this.object ?? []) : configurationIn(this.call))].filter(
        ([name, value]) => name !== 'timeouts' && !isEmpty(value),
      ),
    ));
  }

  /** The texts and numbers that are set, by path: `name`, `allocate_params.hostname`. */
  get arguments(): ReadonlyMap<string, string> {
    return scalarsIn(this.configuration);
  }

  /** Every text that is set, and so may name another resource. The items of a list share one path. */
  get texts(): readonly Text[] {
    return textsIn(this.configuration);
  }

  /** The text of each error in a reply to it. */
  errorsIn(reply: Reply): string[] {
    const errors = errorTextsIn(reply);
    const hasVanished = errors.length === 0 && this.action === 'create' && !returnsState(reply);
    return hasVanished ? [VANISHED] : errors;
  }
}

type Text = readonly [path: string, text: string];

const textsIn = oncePer((attributes: Attributes) =>
  [...attributes].flatMap(([name, value]) => textsAt(name, value)),
);

function textsAt(path: string, value: Value): Text[] {
  if (isTuple(value)) return value.flatMap((item) => textsAt(path, item));
  if (isMap(value)) return [...value].flatMap(([key, item]) => textsAt(`${path}.${key}`, item));
  return value && typeof value === 'string' ? [[path, value]] : [];
}

/** It looks into a nested block only if there is just one. */
export const scalarsIn = oncePer(
  (attributes: Attributes): ReadonlyMap<string, string> => new Map(entriesIn(attributes, '')),
);

function entriesIn(attributes: Attributes, prefix: string): [string, string][] {
  return [...attributes].flatMap(([name, value]): [string, string][] => {
    if (isTuple(value) && value.length === 1 && isMap(value[0]))
      return entriesIn(value[0], `${prefix}${name}.`);
    const text = typeof value === 'boolean' ? undefined : spellingOf(value);
    return text ? [[prefix + name, text]] : [];
  });
}
