import { mkdirSync } from "node:fs";
import { dirname } from "node:path";
import { t } from "@vscode/l10n";
import { lock } from "proper-lockfile";
import { hasErrno, messageOf } from "../../system/error";
import type { HookEvent } from "./event";
import { markOnce } from "./marks";
import { blockOnScars } from "./report-scars";
import type { HookRequest, HookResult } from "./request";
import { markPath, type Session } from "./session";

/** An event that is delivered twice, at the same time or in a row, is answered once. */
export async function stop(session: Session, event: HookEvent, request: HookRequest): Promise<HookResult> {
  if (event.isAborted || (event.deliveryId && !markOnce(markPath(session, "stop", event.deliveryId)))) {
    return {};
  }
  const locking = { realpath: false, stale: 10_000, onCompromised: () => undefined };
  // The lock is deleted with the turn, so that one left by an interrupted hook cannot let the next stop pass.
  const path = markPath(session, "stop", "running");
  mkdirSync(dirname(path), { recursive: true, mode: 0o700 });
  const release = await lock(path, locking).catch((error: unknown) => {
    if (!hasErrno(error, "ELOCKED")) {
      throw error;
    }
  });
  try {
    return release ? await decide(session, event, request) : {};
  } finally {
    await release?.().catch(() => undefined);
  }
}

/** Scars come before the review, because answering them changes the code. */
async function decide(session: Session, event: HookEvent, request: HookRequest): Promise<HookResult> {
  // The review must still run if the scar records are damaged.
  const scars = await blockOnScars(session, event, request).catch((error: unknown): HookResult => ({
    notice: t`kizu could not look for scars: ${messageOf(error)}`,
  }));
  if (scars.message !== undefined || !request.review) {
    return scars;
  }
  const gate = await (await import("../gate/gate")).runGate(session, event, request.env);
  return { ...gate, notice: [scars.notice, gate.notice].filter(Boolean).join("\n") || undefined };
}
