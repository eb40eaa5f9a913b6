import * as z from "zod/mini";
import { JsonStore } from "../../storage/json-store";
import { sessionPath, type Session } from "../hooks/session";

/** Everything that the gate goes by, fixed before the agent has done anything. */
const baselineShape = z.object({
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

const storeOf = (session: Session) => new JsonStore(sessionPath(session, "gate", "baseline.json"), baselineShape);

export function readBaseline(session: Session): Baseline | undefined {
  return storeOf(session).read();
}

export function saveBaseline(session: Session, baseline: Baseline): void {
  storeOf(session).write(baseline, { fsync: false });
}

/** A turn that began under the gate stays under it, whatever its stop hook's flags say by then. */
export function isGated(session: Session): boolean {
  return readBaseline(session)?.isJudged === false;
}
