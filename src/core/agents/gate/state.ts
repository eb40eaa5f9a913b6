import * as z from "zod/mini";
import { readIfPresent } from "../../system/files";
import { parseJson } from "../../system/json";
import { sessionPath, type Session } from "../hooks/session";
import { writePrivately } from "../private-files";

/** Everything that the gate goes by, fixed before the agent has done anything. */
const baselineShape = z.object({
  version: z.literal(1),
  time: z.number(),
  /** The working tree, with the user's uncommitted work. The rules come from here too. */
  tree: z.string(),
  head: z.string(),
  customRules: z.optional(z.object({ path: z.string(), trusted: z.boolean() })),
  /** Stands for the settings that decide whether hooks run. */
  settings: z.string(),
  /** The turn has come to its end. */
  isJudged: z.boolean(),
});

export type Baseline = z.output<typeof baselineShape>;

export function readBaseline(session: Session): Baseline | undefined {
  return parseJson(readIfPresent(sessionPath(session, "gate", "baseline.json"))?.toString() ?? "", baselineShape);
}

export function saveBaseline(session: Session, baseline: Baseline): void {
  writePrivately(sessionPath(session, "gate", "baseline.json"), JSON.stringify(baseline));
}

/** A turn that began under the gate stays under it, whatever its stop hook's flags say by then. */
export function isGated(session: Session): boolean {
  return readBaseline(session)?.isJudged === false;
}
