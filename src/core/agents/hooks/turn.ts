import type { HookEvent } from "./event";
import type { HookRequest, HookResult } from "./request";
import { deleteState, type Session } from "./session";

/** Starts each message to an agent. */
export const MESSAGE_PREFIX = "[kizu]";
export const DO_NOT_STOP = "Do not stop yet.";

/** Some agents send our message back as a prompt. That must not start a new turn, or they could never stop. */
export async function beginTurn(session: Session, event: HookEvent, { review, env }: HookRequest): Promise<HookResult> {
  if (event.prompt.includes(`${MESSAGE_PREFIX} ${DO_NOT_STOP}`)) {
    return {};
  }
  deleteState(session, "turn");
  return review ? (await import("../gate/open-turn")).openTurn(session, event, env) : {};
}
