import * as z from "zod/mini";

/** For servers that do not enforce a schema. */
export const lenientText = z.catch(z.string(), "");

/** The place comes before the reason, so that a model finds the line before it argues. */
export const claimShape = z.object({
  path: lenientText,
  line: z.catch(z.number(), 0),
  quote: lenientText,
  reason: lenientText,
});

/** A finding in the model's words, before it is checked against the file. */
export type Claim = z.output<typeof claimShape>;
