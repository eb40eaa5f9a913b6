import * as z from "zod/mini";

/** For servers that do not enforce a schema. */
export const lenientText = z.catch(z.string(), "");

export const placeShape = z.object({ path: lenientText, line: z.catch(z.number(), 0), quote: lenientText });

/** The other places that prove a claim. */
export const evidenceShape = z.catch(z.array(placeShape), []);

/** The place comes before the reason, so that a model finds the line before it argues. */
export const claimShape = z.object({ ...placeShape.shape, reason: lenientText, evidence: evidenceShape });

/** A finding in the model's words, before it is checked against the file. */
export type Claim = z.output<typeof claimShape>;
