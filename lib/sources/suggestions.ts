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
