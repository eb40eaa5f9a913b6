import type { HookEvent } from "./event";
import type { HookRequest } from "./request";
import { forget, type Session } from "./session";

/** Starts each message to an agent. */
export const SIGNATURE = "[kizu]";
export const HOLD = "Do not stop yet.";

/** Some agents hand a stop's reason back as a prompt. That is no new turn, or they could be held for ever. */
export async function beginTurn(session: Session, { prompt }: HookEvent, { review, env }: HookRequest): Promise<void> {
  if (prompt.includes(`${SIGNATURE} ${HOLD}`)) {
    return;
  }
  forget(session, "turn");
  if (review) {
    await (await import("../gate/baseline")).takeBaseline(session, env);
  }
}
