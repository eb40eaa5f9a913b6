import * as z from "zod/mini";
import { JsonStore } from "../../storage/json-store";
import { sessionPath, type Session } from "../hooks/session";

/** What the gate compares a turn with. It is saved before the agent does anything. */
const baselineShape = z.object({
  time: z.number(),
  /** The working tree, with the user's uncommitted work. The rules come from here too. */
  tree: z.string(),
  head: z.string(),
  customRules: z.optional(z.object({ path: z.string(), trusted: z.boolean() })),
  /** A digest of the settings that decide whether hooks run. */
  settings: z.string(),
  /** True once the gate has let the turn end. */
  isJudged: z.boolean(),
});

export type TurnBaseline = z.output<typeof baselineShape>;

const storeOf = (session: Session) => new JsonStore(sessionPath(session, "gate", "baseline.json"), baselineShape);

export function readBaseline(session: Session): TurnBaseline | undefined {
  return storeOf(session).read();
}

export function saveBaseline(session: Session, baseline: TurnBaseline): void {
  storeOf(session).write(baseline, { fsync: false });
}

/** A turn that began with the gate on is reviewed, even if `--review` has since been removed from the stop hook. */
export function isGated(session: Session): boolean {
  return readBaseline(session)?.isJudged === false;
}
