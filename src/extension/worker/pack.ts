type Fields = Record<string, unknown>;

/** Functions cannot pass between threads. An object that appears twice is copied once: findings know their rule by identity. */
export function pack(value: unknown, copies = new Map<object, unknown>()): unknown {
  if (typeof value !== "object" || value === null || value instanceof Map) {
    return typeof value === "function" ? undefined : value;
  }
  if (Array.isArray(value)) {
    return value.map((item) => pack(item, copies));
  }
  if (!copies.has(value)) {
    copies.set(value, Object.fromEntries(Object.entries(value as Fields).map(([key, it]) => [key, pack(it, copies)])));
  }
  return copies.get(value);
}

export const unpack = (value: unknown) => value;
