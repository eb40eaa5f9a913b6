import * as z from "zod/mini";
import { memoize } from "../system/memoize";

type Schema = z.core.JSONSchema.JSONSchema;

/** A shape as the strict JSON Schema that providers enforce. Its `catch` defaults are for servers that do not. */
export const strictSchemaOf = memoize((shape: z.ZodMiniType): Record<string, unknown> =>
  portable(z.toJSONSchema(shape)),
);

/**
 * Keeps only the keywords that every server accepts. Local servers refuse `pattern`, and Anthropic refuses `minimum`.
 * The shape still checks these when the reply is read.
 */
function portable(schema: Schema): Schema {
  const { type, properties, items, anyOf, required, additionalProperties } = schema;
  if (Array.isArray(type)) {
    // LM Studio refuses a list of types.
    return { anyOf: type.map((one: Schema["type"]) => ({ type: one })) };
  }
  const kept = {
    type,
    enum: schema.const === undefined ? schema.enum : [schema.const],
    anyOf: anyOf?.map(portable),
    items: items && portable(items as Schema),
    properties:
      properties && Object.fromEntries(Object.entries(properties).map(([name, it]) => [name, portable(it as Schema)])),
    required,
    additionalProperties,
  };
  return Object.fromEntries(Object.entries(kept).filter(([, value]) => value !== undefined));
}
