import { mkdirSync } from "node:fs";
import { dirname } from "node:path";
import { t } from "@vscode/l10n";
import { lock } from "proper-lockfile";
import { openProject, requireRepository } from "../../git/repository";
import { listScars, type Scar } from "../../scars";
import { hasErrno, messageOf } from "../../system/error";
import { printable } from "../../text/printable";
import type { HookEvent } from "./event";
import { markOnce } from "./marks";
import { scarMessage } from "./message";
import { scarsFor } from "./recipient";
import type { HookRequest, HookResult } from "./request";
import { markPath, scarMark, type Session } from "./session";
import { DO_NOT_STOP } from "./turn";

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

async function blockOnScars(session: Session, event: HookEvent, request: HookRequest): Promise<HookResult> {
  await request.beforeParsing?.();
  const repository = requireRepository(await openProject(session.root, { env: request.env }));
  const all = (await listScars(repository)).filter(({ origin }) => origin === "user");
  const open = await scarsFor(session, all);
  const due = open.filter((scar) => markOnce(scarMark(session, "held", scar)));
  if (due.length > 0) {
    due.forEach((scar) => markOnce(scarMark(session, "told", scar)));
    const lead = `${DO_NOT_STOP} The user's scars, which are review comments on this code, are still open.`;
    return { message: scarMessage(lead, due, session, event, request) };
  }
  if (open.length > 0) {
    return { notice: t`The agent left scars open (${open.length}): ${listLocations(open)}` };
  }
  // Tell the user, because the other agent may have been killed, and no hook sees that.
  return all.length > 0
    ? { notice: t`Scars wait for the other agent that wrote their lines (${all.length}): ${listLocations(all)}` }
    : {};
}

function listLocations(scars: Scar[]): string {
  return scars
    .slice(0, 5)
    .map(({ path, line }) => `${printable(path)}:${line}`)
    .join(", ");
}
