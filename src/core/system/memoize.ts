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

/** Computes once for each object and each variant of it, such as a size. */
export function memoizeBy<Key extends object, Variant, Value>(
  compute: (key: Key, variant: Variant) => Value,
): (key: Key, variant: Variant) => Value {
  const valuesOf = memoize<Key, Map<Variant, Value>>(() => new Map());
  return (key, variant) => {
    const values = valuesOf(key);
    if (!values.has(variant)) {
      values.set(variant, compute(key, variant));
    }
    return values.get(variant) as Value;
  };
}

/** Computes once for each text, and keeps the values for as long as the returned function lives. */
export function memoizeByText<Value>(compute: (text: string) => Value): (text: string) => Value {
  const values = new Map<string, Value>();
  return (text) => {
    const value = values.get(text) ?? compute(text);
    values.set(text, value);
    return value;
  };
}
