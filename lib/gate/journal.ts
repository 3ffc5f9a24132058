import { formatDuration } from '../terraform/durations';
import { InputError } from '../terraform/input-error';
import { spellingOf } from '../terraform/values';
import type { Change } from './plugin/messages';
import type { Claim } from './locks/claim';
import type { Retry } from './schedule/retries';
import type { Obstacle } from './schedule/scheduler';

/** A stretch in the life of a change, in milliseconds. */
export interface Span {
  readonly kind: 'waited' | 'succeeded' | 'failed';
  readonly start: number;
  readonly end: number;
}

export interface Track {
  readonly label: string;
  /** The first of its parents, if it has any. */
  readonly parent?: string;
  readonly spans: readonly Span[];
}

/** Is told what happens to one change. */
export interface Entry {
  readonly label: string;
  readonly onWait: (obstacle: Obstacle) => void;
  readonly onStart: () => void;
  readonly onEnd: (hasSucceeded: boolean) => void;
  readonly onTransientError: (retry: Retry) => void;
}

export interface JournalProps {
  readonly say: (message: string, verbatim?: readonly string[]) => void;
  /** Whether a value from a request may be printed, as a resource's name or as a rule's parent. */
  readonly mayShow: (name: string, rule?: string) => boolean;
}

/** Tells what the gate does while it does it, and keeps the record. It quotes no provider's error. */
export class Journal {
  readonly tracks: Track[] = [];
  private readonly parents = new Map<string, string>();
  private readonly waited = new Set<Track>();
  private retries = 0;

  constructor(private readonly props: JournalProps) {}

  open(change: Change, claims: readonly Claim[]): Entry {
    const { say, mayShow } = this.props;
    const name = spellingOf(change.states.at(-1)?.get('name'));
    const called = name && mayShow(name) ? `"${name}"` : `#${this.tracks.length + 1}`;
    const label = `${change.action} ${change.type} ${called}`;
    const spans: Span[] = [];
    const track = { label, parent: claims[0] && this.parentOf(claims[0]), spans };
    this.tracks.push(track);

    let since = performance.now();
    let isRunning = false;
    const close = (kind: Span['kind']) => {
      spans.push({ kind, start: since, end: (since = performance.now()) });
    };
    return {
      label,
      onWait: ({ claim, holder, isAnotherApply }) => {
        if (this.waited.has(track) && !isAnotherApply) return;
        this.waited.add(track);
        say(`${label} waits for ${holder.label} on ${this.parentOf(claim)} (${claim.rule}).`);
      },
      onStart() {
        isRunning = true;
        close('waited');
      },
      onEnd(hasSucceeded) {
        if (isRunning) close(hasSucceeded ? 'succeeded' : 'failed');
        isRunning = false;
      },
      onTransientError: ({ error, pauseMs }) => {
        if (pauseMs > 0) this.retries++;
        const next = pauseMs > 0 ? `Retrying in ${formatDuration(pauseMs)}` : 'retryFor has ended';
        say(`${label} met "${error}". ${next}.`);
      },
    };
  }

  failed(error: unknown): void {
    if (error instanceof InputError) {
      this.props.say(
        `${error.message} Running calls will finish and be recorded, and no other will start.`,
      );
      return;
    }
    // Its message may quote a value.
    const { name, code, stack = '' } = Object(error) as NodeJS.ErrnoException;
    this.props.say(
      `The gate has failed with ${code ?? name}. Running calls will finish and be recorded, and no other will start.`,
      stack.split('\n').filter((line) => line.startsWith('    at ')),
    );
  }

  summarize(): void {
    const { tracks, waited, retries } = this;
    if (tracks.length === 0) return;
    const longest = [...waited].reduce((most, { spans: [wait] }) => {
      return Math.max(most, wait ? wait.end - wait.start : 0);
    }, 0);
    const unstarted = tracks.filter(({ spans }) => spans.length === 0).length;
    const parts = [
      `${tracks.length} ${tracks.length === 1 ? 'change' : 'changes'}`,
      `${waited.size} waited for a turn${longest > 0 ? ` (at most ${formatDuration(longest)})` : ''}`,
      `${retries} ${retries === 1 ? 'retry' : 'retries'}`,
      ...(unstarted > 0 ? [`${unstarted} not started`] : []),
    ];
    this.props.say(`${parts.join(', ')}.`);
  }

  private parentOf({ parent: { key, name }, rule }: Claim): string {
    if (name !== '' && this.props.mayShow(name, rule)) return name;
    const numbered = this.parents.get(key) ?? `parent ${this.parents.size + 1}`;
    this.parents.set(key, numbered);
    return numbered;
  }
}
