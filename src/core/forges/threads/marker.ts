// All that a run knows of earlier runs is in a hidden marker at the start of each of its own comments.
import { deflateRawSync, inflateRawSync } from "node:zlib";
import * as z from "zod/mini";
import { anchorsShape } from "../../review";
import { parseJson } from "../../system/json";
import type { Comment } from "../clients/forge";

/** A finding as it was posted. A stored format: every later release must read it. */
const postedShape = z.object({
  id: z.string(),
  /** Its ids from before the lines beside it were edited. A waiver may name one. */
  formerIds: z.array(z.string()),
  rule: z.object({
    text: z.string(),
    folder: z.string(),
    kind: z.enum(["checklist", "bugs", "pattern", "scar"]),
    severity: z.enum(["error", "warn"]),
  }),
  reason: z.string(),
  path: z.optional(z.string()),
  line: z.optional(z.number()),
  quote: z.optional(z.string()),
  removed: z.optional(z.boolean()),
  defect: z.optional(z.object({ title: z.string(), trigger: z.string(), consequence: z.string() })),
  evidence: z.optional(z.array(z.object({ path: z.string(), line: z.number(), quote: z.string() }))),
  place: z.string(),
  anchors: z.optional(anchorsShape),
  /** A short digest of each line around it, with its own in the middle. */
  nearby: z.array(z.string()),
  /** An unconfirmed finding is no longer reported, and not known to be fixed. A gone one is fixed or has no rule. */
  state: z.enum(["open", "unconfirmed", "waived", "dismissed", "gone"]),
});

/** Digests of what was reviewed when a finding was last reported. */
const sightingShape = z.object({ review: z.string(), change: z.string(), file: z.string() });

/** `scope` keeps apart the comments of two jobs with different rules files. */
const header = { version: z.literal(1), scope: z.string() };

export const threadMarkerShape = z.object({ ...header, finding: postedShape });

export const summaryMarkerShape = z.object({
  ...header,
  /** The digest of the review that it shows, and of its text without the cost. */
  review: z.string(),
  text: z.string(),
  /** Those that have no thread. */
  findings: z.array(postedShape),
  /** By id. They are kept here so that a push edits no thread. */
  sightings: z.record(z.string(), sightingShape),
});

export type Posted = z.output<typeof postedShape>;
export type Sighting = z.output<typeof sightingShape>;
export type SummaryMarker = z.output<typeof summaryMarkerShape>;

const MARKER = /^<!-- kanzaki ([A-Za-z0-9+/=]+) -->/;

/** No text can end the HTML comment, as Base64 has neither "-" nor ">". */
export function withMarker(marker: z.output<typeof threadMarkerShape> | SummaryMarker, text: string): string {
  return `<!-- kanzaki ${deflateRawSync(JSON.stringify(marker)).toString("base64")} -->\n\n${text}`;
}

/** Only the token's own account is believed, and only at the very start, where no quoted text can stand. */
export function markerOf<Marker extends { scope: string }>(
  { isOwn, body }: Comment,
  shape: z.ZodMiniType<Marker>,
  scope: string,
): Marker | undefined {
  const packed = isOwn ? MARKER.exec(body)?.[1] : undefined;
  const marker = packed === undefined ? undefined : parseJson(unpack(packed), shape);
  return marker?.scope === scope ? marker : undefined;
}

function unpack(packed: string): string {
  try {
    return inflateRawSync(Buffer.from(packed, "base64"), { maxOutputLength: 5_000_000 }).toString();
  } catch {
    return "";
  }
}
