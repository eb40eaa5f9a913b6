import type * as z from "zod/mini";
import type { Effort, Prompt } from "./model";
import { strictSchemaOf } from "./schema";

/** One kind of request: its constant instructions, and the shape of its reply. */
export interface Task<Shape extends z.ZodMiniType = z.ZodMiniType> {
  name: string;
  system: string;
  shape: Shape;
  /** How hard the model thinks, unless the user says otherwise. By default, medium. */
  effort?: Effort;
}

export function promptOf({ name, system, shape, effort = "medium" }: Task, user: string): Prompt {
  return { system, user, effort, schema: { name, json: strictSchemaOf(shape) } };
}

export function estimatePromptTokens({ system, user, schema }: Prompt): number {
  return estimateTokens(system + user + JSON.stringify(schema.json));
}

/** Errs high: code takes about 3.5 bytes for a token, and Japanese about 3. */
export function estimateTokens(text: string): number {
  return Math.ceil(Buffer.byteLength(text) / 3);
}
