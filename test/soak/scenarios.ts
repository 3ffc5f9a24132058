// What the soak asks of one cluster, as plain data.
import fc from 'fast-check';

export interface Member {
  /** One letter, with which its name in Azure starts. */
  readonly key: string;
  readonly createBeforeDestroy: boolean;
  /** Another value replaces the member. */
  readonly generation: number;
  /** Another value updates it in place. */
  readonly revision: number;
}

export interface Step {
  readonly members: readonly Member[];
  /** Terraform manages the cluster too, and this step keeps it. */
  readonly declaresCluster?: boolean;
  /** The stand-in refuses this write to the cluster, counted from 0, and so the apply fails. */
  readonly refusedWrite?: number;
}

/** The steps after the first are the later changes. */
export type Scenario = readonly Step[];

/** The keys of the members that use `create_before_destroy`, such as `'bd'`. */
export type Mix = string;

export function member(key: string, mix: Mix): Member {
  return { key, createBeforeDestroy: mix.includes(key), generation: 0, revision: 0 };
}

const updated = (old: Member): Member => ({ ...old, revision: old.revision + 1 });
const replaced = (old: Member): Member => ({ ...old, generation: old.generation + 1 });
const switched = (old: Member): Member => ({
  ...replaced(old),
  createBeforeDestroy: !old.createBeforeDestroy,
});

/** What can happen to a member, by the sign that Terraform would print for it. */
const FATES: Record<string, (member: Member) => [before?: Member, after?: Member]> = {
  _: () => [],
  '+': (each) => [undefined, each],
  '-': (each) => [each],
  '=': (each) => [each, each],
  '~': (each) => [each, updated(each)],
  '!': (each) => [each, replaced(each)],
  s: (each) => [each, switched(each)],
};

/** One fate each for a, b and c: in `'-+='`, a goes, b comes and c stays. */
export function change(fates: string, mix: Mix = ''): Scenario {
  const pairs = [...fates].map((fate, index) => FATES[fate]?.(member('abc'.charAt(index), mix)));
  return [0, 1].map((side) => ({ members: pairs.flatMap((pair) => pair?.[side] ?? []) }));
}

/** Every way to give three members one of these fates each. */
export function everyChange(mix: Mix, fates = '_+-=~!'): Scenario[] {
  const all = [...fates];
  return all.flatMap((a) => all.flatMap((b) => all.map((c) => change(a + b + c, mix))));
}

/** The change fails at one of its writes, and is then applied again. */
export function resumed([before, after]: Scenario, refusedWrite: number): Scenario {
  return before && after ? [before, { ...after, refusedWrite }, after] : [];
}

/** The members come and go in the same applies as their cluster. */
export function withCluster(keys: string, mix: Mix): Scenario {
  const members = [...keys].map((key) => member(key, mix));
  return [{ members, declaresCluster: true }, { members: [] }];
}

const KEYS = [...'abcde'];

type Edit = (members: Member[], old: Member | undefined, fresh: Member | undefined) => Member[];

const without = (members: Member[], old?: Member) => members.filter((each) => each !== old);
const EDITS: Record<string, Edit> = {
  add: (members, _, fresh) => (fresh ? [...members, fresh] : members),
  remove: without,
  rename: (members, old, fresh) => (old && fresh ? [...without(members, old), fresh] : members),
  update: (members, old) => members.map((each) => (each === old ? updated(each) : each)),
  replace: (members, old) => members.map((each) => (each === old ? replaced(each) : each)),
  keepOne: (_, old) => (old ? [old] : []),
  keepNone: () => [],
};
const WEIGHTS = { add: 8, remove: 2, rename: 4, update: 3, replace: 4, keepOne: 1, keepNone: 1 };

export interface SequenceOptions {
  readonly seed: number;
  readonly count: number;
  /** The later changes in each sequence. The last one removes everything. */
  readonly length: number;
}

/** Sequences over five members, with up to four edits in a step and a failure in every fourth. */
export function randomSequences(mix: Mix, options: SequenceOptions): Scenario[] {
  const { seed, count, length } = options;
  const names = Object.entries(WEIGHTS).flatMap(([name, weight]) => Array(weight).fill(name));
  const draw = fc.record({
    edits: fc.array(fc.tuple(fc.constantFrom<string>(...names), fc.nat(59), fc.nat(59)), {
      minLength: 2,
      maxLength: 4,
    }),
    refusedWrite: fc.nat(11),
  });
  const draws = fc.noBias(fc.array(draw, { minLength: length, maxLength: length }));

  return fc.sample(draws, { seed, numRuns: count }).map((sequence) => {
    const steps: Step[] = [];
    let members: Member[] = [];
    for (const { edits, refusedWrite } of sequence) {
      for (const [name, pickOld, pickFresh] of edits) {
        const free = KEYS.filter((key) => !members.some((each) => each.key === key));
        const fresh = free.map((key) => member(key, mix))[pickFresh % free.length];
        members = EDITS[name]?.(members, members[pickOld % members.length], fresh) ?? members;
      }
      const fails = refusedWrite < 3 && steps.length < length - 1;
      if (fails) steps.push({ members, refusedWrite });
      steps.push({ members });
    }
    return [...steps.slice(0, length), { members: [] }];
  });
}

/** For example `a B~1 c!2`: capitals use `create_before_destroy`. */
export function describeMembers(members: readonly Member[]): string {
  const described = members.map(({ key, createBeforeDestroy, generation, revision }) =>
    [
      createBeforeDestroy ? key.toUpperCase() : key,
      generation ? `!${generation}` : '',
      revision ? `~${revision}` : '',
    ].join(''),
  );
  return described.sort().join(' ') || 'none';
}
