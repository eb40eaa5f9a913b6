import * as z from "zod/mini";
import { JsonStore } from "../../storage/json-store";
import { removeTree } from "../../system/remove-tree";
import type { Session } from "../hooks/session";
import { readActivity } from "./activity";
import { gatePath } from "./folder";

const strings = z.array(z.string());

/** What one working tree held that needs no review: the user's work, and what the gate has already read. */
const baselineShape = z.object({
  root: z.string(),
  time: z.number(),
  /** The files, with uncommitted work. The rules come from here too. */
  tree: z.string(),
  /** What was on disk and is not in `tree`, with the ignored part listed apart. A folder ends in a slash. */
  uncopied: strings,
  ignored: strings,
  /** The size of each `uncopied` file. It shows whether one with a new time may have the same content. */
  sizes: z.array(z.tuple([z.string(), z.number()])),
  head: z.string(),
  /** The commits from the same second as `time`. Git's clock cannot tell them from later ones. */
  commits: strings,
  stashes: strings,
  /** The agent's unreviewed commits that are on no branch. They are reviewed if they come back. */
  dropped: z.array(z.object({ id: z.string(), time: z.number() })),
});

const turnShape = z.object({
  /** False once the gate has let the turn end. */
  isOpen: z.boolean(),
  /** A command was still running in the background when the turn ended. */
  isBusy: z.optional(z.boolean()),
  /** When the session's latest turns began and ended. This turn is the last. */
  times: z.array(z.object({ start: z.number(), end: z.optional(z.number()) })),
  /** The working trees that the agent runs in. All that changes there during a turn is its work. */
  roots: strings,
  /** One for each of `roots`, and for the other working trees that it is known to use. */
  baselines: z.array(baselineShape),
  /** This session, and those whose unreviewed work it has taken over. */
  sessions: strings,
  /** The prompts that no reviewed change has answered yet, with their secrets masked. */
  prompts: strings,
  customRules: z.optional(z.object({ path: z.string(), trusted: z.boolean() })),
  /** A digest of the settings that decide whether hooks run. */
  settings: z.string(),
  /** How often the agent was sent back, and how things stood the last time. `change` is a digest. */
  returned: z.optional(z.object({ round: z.number(), change: z.string(), findings: strings, replyLength: z.number() })),
  /** The agent's reason against each finding that it disputes, by id. */
  objections: z.record(z.string(), z.string()),
  /** For the user, at the stop. */
  notices: strings,
  /** What the user was told at the last stop. */
  report: z.optional(z.object({ time: z.number(), text: z.string() })),
  /** For the agent, at the next prompt. */
  warnings: z.optional(z.string()),
});

export type Baseline = z.output<typeof baselineShape>;
export type Turn = z.output<typeof turnShape>;

const storeOf = (session: Session) => new JsonStore(gatePath(session, "turn.json"), turnShape);

export function readTurn(session: Session): Turn | undefined {
  return storeOf(session).read();
}

export function saveTurn(session: Session, turn: Turn): void {
  storeOf(session).write(turn, { fsync: false });
}

export function closedAt(turn: Turn, end: number): Turn {
  return { ...turn, isOpen: false, times: turn.times.map((it) => ({ end, ...it })) };
}

/** True after an interrupted turn, and after a subagent wrote once the turn had ended. */
export function hasUnreviewedWork(session: Session, { isOpen, times }: Turn): boolean {
  const since = isOpen ? 0 : (times.at(-1)?.end ?? 0);
  return readActivity(session).some(({ kind, time }) => kind !== "stop" && kind !== "end" && time > since);
}

/** At a session's end. Unreviewed work stays for the next session to take over. */
export function discardReviewedWork(session: Session): void {
  const turn = readTurn(session);
  if (turn && !hasUnreviewedWork(session, turn)) {
    discardWork(session, turn);
  }
}

/** Keeps only when and where the session worked, which other sessions still ask. */
export function discardWork(session: Session, turn: Turn): void {
  saveTurn(session, { ...closedAt(turn, Date.now()), isBusy: false, baselines: [], prompts: [], objections: {} });
  removeTree(gatePath(session, "work"));
}
