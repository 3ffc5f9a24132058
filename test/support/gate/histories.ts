// Parents of every kind, and a judge of what held them when. It shares no code with the gate.

/** `d` takes two changes at once. `s` has two sides that keep apart. */
export const NEEDS = ['a', 'b', 'c', 'd', 's:earlier', 's:later'];

export function claimOf(need: string) {
  const [key, side] = need.split(':');
  return {
    lock: 'test',
    key,
    side,
    realm: [],
    capacity: key === 'd' ? 2 : 1,
    rule: 'test',
    parent: { key, name: key },
  };
}

export function mayRunTogether(needs: readonly string[]): boolean {
  const count = (need: string) => needs.filter((each) => each === need).length;
  return (
    ['a', 'b', 'c'].every((need) => count(need) <= 1) &&
    count('d') <= 2 &&
    count('s:earlier') * count('s:later') === 0
  );
}

export interface Operation {
  readonly runner: number;
  readonly needs: readonly string[];
  readonly start: number;
  end: number;
}

/** The operations at whose start a parent had more holders than it takes. */
export function violationsIn(history: readonly Operation[]): Operation[] {
  return history.filter(({ start: now }) => {
    const running = history.filter(({ start, end }) => start <= now && now < end);
    return !mayRunTogether(running.flatMap(({ needs }) => needs));
  });
}

/** One clock for all processes of this machine, in milliseconds. */
export const now = () => Number(process.hrtime.bigint() / 1_000n) / 1_000;
