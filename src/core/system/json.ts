/** Returns data of its shape, and throws for any other. A zod schema is one. */
export interface Shape<Value> {
  parse(data: unknown): Value;
}

/** The value in `text`, or nothing when it is not JSON of that shape. */
export function parseJson<Value>(text: string, shape: Shape<Value>): Value | undefined {
  try {
    return shape.parse(JSON.parse(text));
  } catch {
    return undefined;
  }
}
