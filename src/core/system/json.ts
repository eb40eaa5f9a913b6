import * as z from "zod/mini";

/** The value in `text`, or nothing when it is not JSON of that shape. */
export function parseJson<Shape extends z.ZodMiniType>(text: string, shape: Shape): z.output<Shape> | undefined {
  try {
    return z.parse(shape, JSON.parse(text));
  } catch {
    return undefined;
  }
}
