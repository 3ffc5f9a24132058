const MAX_SUGGESTIONS = 3;

/** The share of their letter pairs that two names must have in common. */
const LEAST_LIKENESS = 0.45;

/** A question to append to an error about a mistyped name. Empty if no name is like it. */
export function didYouMean(typed: string, names: readonly string[]): string {
  const wanted = pairsIn(typed);
  const likenesses = names.map((name) => {
    const pairs = [...pairsIn(name)];
    return (2 * pairs.filter((pair) => wanted.has(pair)).length) / (pairs.length + wanted.size);
  });
  const least = Math.max(LEAST_LIKENESS, ...likenesses.map((likeness) => likeness * 0.9));
  const similar = names.filter((_, at) => (likenesses[at] ?? 0) >= least).slice(0, MAX_SUGGESTIONS);
  return similar.length > 0 ? ` Did you mean ${similar.join(' or ')}?` : '';
}

/** Neighbouring letters in either order, so that a swap costs little. */
function pairsIn(name: string): Set<string> {
  const letters = ` ${name.toLowerCase().replace(/[^a-z\d]/g, '')} `;
  return new Set(
    Array.from(letters.slice(1), (letter, at) => [letters.charAt(at), letter].sort().join('')),
  );
}

/**
 * Whether `typed` is `name` but for its case and separators, or for one slip in one word: a letter
 * wrong, two letters swapped, or up to two too few or too many. Short words and numbers must agree,
 * since `aws_ecs_cluster` and `aws_eks_cluster` both exist, and so do `…_v2` and `…_v3`.
 */
export function isSlipFor(typed: string, name: string): boolean {
  const wordsOf = (text: string) => text.toLowerCase().split(/[^a-z\d]+/);
  const [given, wanted] = [wordsOf(typed), wordsOf(name)];
  if (given.join('') === wanted.join('')) return true;
  const [at, ...others] = [...given.keys()].filter((each) => given[each] !== wanted[each]);
  if (at === undefined || others.length > 0 || given.length !== wanted.length) return false;

  const words = [given[at] ?? '', wanted[at] ?? ''] as const;
  const [one, other] = withoutCommonEnds(...words);
  if (/\d/.test(one + other)) return false;
  if (one.length === 2 && one === `${other[1]}${other[0]}`) return other.length === 2;
  return words.some(({ length }) => length > 3) && one.length + other.length <= 2;
}

function withoutCommonEnds(one: string, other: string): [string, string] {
  if (one === '' || other === '') return [one, other];
  if (one.at(0) === other.at(0)) return withoutCommonEnds(one.slice(1), other.slice(1));
  if (one.at(-1) === other.at(-1)) return withoutCommonEnds(one.slice(0, -1), other.slice(0, -1));
  return [one, other];
}
