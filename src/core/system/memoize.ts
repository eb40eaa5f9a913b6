/** Computes once for each object, and forgets the value with the object. */
export function memoize<Key extends object, Value>(compute: (key: Key) => Value): (key: Key) => Value {
  const values = new WeakMap<Key, Value>();
  return (key) => {
    if (!values.has(key)) {
      values.set(key, compute(key));
    }
    return values.get(key) as Value;
  };
}
