import { mkdirSync } from "node:fs";
import { dirname } from "node:path";
import { t } from "@vscode/l10n";
import { lock } from "proper-lockfile";
import { openProject, requireRepository } from "../../git/repository";
import { listScars } from "../../scars/list";
import type { Scar } from "../../scars/scar";
import { hasErrno, messageOf } from "../../system/error";
import { printable } from "../../text/printable";
import { isGated } from "../gate/state";
import type { HookEvent } from "./event";
import { claim } from "./marks";
import { scarMessage } from "./message";
import { scarsFor } from "./recipient";
import type { HookRequest, Outcome } from "./request";
import { markPath, scarMark, type Session } from "./session";
import { HOLD } from "./turn";

/** An event that comes twice, side by side or in a row, is answered once. */
export async function stop(session: Session, event: HookEvent, request: HookRequest): Promise<Outcome> {
  if (event.isAborted || (event.occurrence && !claim(markPath(session, "stop", event.occurrence)))) {
    return {};
  }
  const locking = { realpath: false, stale: 10_000, onCompromised: () => undefined };
  // The lock goes with the turn. That of a hook that the user interrupted would let the next stop pass.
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

/** Scars come first: they are the user's own word, and answering them changes what there is to review. */
async function decide(session: Session, event: HookEvent, request: HookRequest): Promise<Outcome> {
  // Scar records that are damaged must not open the gate.
  const scars = await holdForScars(session, event, request).catch((error: unknown): Outcome => ({
    notice: t`kizu could not look for scars: ${messageOf(error)}`,
  }));
  if (scars.message !== undefined || !(request.review || isGated(session))) {
    return scars;
  }
  const gate = await (await import("../gate/gate")).judgeTurn(session, event, request.env);
  return { ...gate, notice: [scars.notice, gate.notice].filter(Boolean).join("\n") || undefined };
}

async function holdForScars(session: Session, event: HookEvent, request: HookRequest): Promise<Outcome> {
  await request.beforeParsing?.();
  const repository = requireRepository(await openProject(session.root, { env: request.env }));
  const all = (await listScars(repository)).filter(({ origin }) => origin === "user");
  const open = await scarsFor(session, all);
  const due = open.filter((scar) => claim(scarMark(session, "held", scar)));
  if (due.length > 0) {
    due.forEach((scar) => claim(scarMark(session, "told", scar)));
    const lead = `${HOLD} The user's scars, which are review comments on this code, are still open.`;
    return { message: scarMessage(lead, due, session, event, request) };
  }
  if (open.length > 0) {
    return { notice: t`The agent left scars open (${open.length}): ${placesOf(open)}` };
  }
  // That agent may have been killed, which no hook sees.
  return all.length > 0
    ? { notice: t`Scars wait for the other agent that wrote their lines (${all.length}): ${placesOf(all)}` }
    : {};
}

function placesOf(scars: Scar[]): string {
  return scars
    .slice(0, 5)
    .map(({ path, line }) => `${printable(path)}:${line}`)
    .join(", ");
}
