/** Works out the result for each key once. For keys of which there are few, such as resource types. */
export function memoized<K, V>(compute: (key: K) => V): (key: K) => V {
  return remembering(new Map<K, V>(), compute);
}

/** The same for objects, whose results are dropped with them. */
export function oncePer<K extends object, V>(compute: (key: K) => V): (key: K) => V {
  return remembering(new WeakMap<K, V>(), compute);
}

interface Store<K, V> {
  get(key: K): V | undefined;
  has(key: K): boolean;
  set(key: K, value: V): unknown;
}

function remembering<K, V>(results: Store<K, V>, compute: (key: K) => V): (key: K) => V {
  return (key) => {
    const known = results.get(key);
    if (known !== undefined || results.has(key)) return known as V;
    const result = compute(key);
    results.set(key, result);
    return result;
  };
}
