import * as z from "zod/mini";
import { parseJson } from "../system/json";
import { memoize } from "../system/memoize";

/** A shape as the strict JSON Schema that providers enforce. Its `catch` defaults are for servers that do not. */
export const strictSchemaOf = memoize((shape: z.ZodMiniType): Record<string, unknown> => {
  const schema = z.toJSONSchema(shape, { override: ({ jsonSchema }) => delete jsonSchema.default });
  return Object.fromEntries(Object.entries(schema).filter(([key]) => key !== "$schema"));
});

/** Finds the JSON in a reply. Local models put it in a fence, after their thinking, or between sentences. */
export function readReply<Shape extends z.ZodMiniType>(text: string, shape: Shape): z.output<Shape> | undefined {
  const whole = parseJson(text, shape);
  if (whole !== undefined) {
    return whole;
  }
  // A draft inside thinking that never ended is no answer.
  const answer = text.replace(/^[^]*?<\/think(ing)?>|^\s*<think(ing)?>[^]*/, "");
  const fenced = [...answer.matchAll(/^```(?:json)?\s*\n([^]*?)\n```/gm)].at(-1)?.[1] ?? "";
  const braced = answer.slice(answer.indexOf("{"), answer.lastIndexOf("}") + 1);
  return parseJson(fenced, shape) ?? parseJson(braced, shape);
}
