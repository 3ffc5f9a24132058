// CDKTF keeps every token for as long as the process lives, and with it the app that made it.
// The thousands of apps of a soak would fill the heap.
import { TokenMap } from 'cdktf/lib/tokens/private/token-map';

/** Forgets the tokens that some work has made, once it is done. */
export async function withOwnTokens<T>(work: () => Promise<T>): Promise<T> {
  const maps = Object.values(TokenMap.instance()).filter((each) => each instanceof Map);
  const earlier = maps.map((map) => new Set(map.keys()));
  const result = await work();
  for (const [at, map] of maps.entries())
    for (const key of map.keys()) if (!earlier[at].has(key)) map.delete(key);
  return result;
}
