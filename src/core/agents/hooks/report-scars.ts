// Hands the user's scars to an agent, after a tool call and at a stop.
import { existsSync } from "node:fs";
import { t } from "@vscode/l10n";
import { checkAnswers, markDelivered, type Scar } from "../../scars";
import { readRecords } from "../../scars/records";
import type { HookEvent } from "./event";
import { markOnce } from "./marks";
import { scarMessage, unrevertedMessage } from "./message";
import { scarsFor } from "./recipient";
import { joinResults, type HookRequest, type HookResult } from "./request";
import { markPath, scarMark, type Session } from "./session";
import { listLocations, settleScars, type SettledScars } from "./settle-scars";
import { DO_NOT_STOP } from "./turn";

/** The message about the scars that the agent has not been told of, and all of those in the files that it `edited`. */
export async function report(settled: SettledScars, edited: string[]): Promise<string | undefined> {
  const { session, open } = settled;
  // Other agents' scars are marked too. Otherwise every later edit would load and parse them again.
  const due = open.filter((scar) => markOnce(scarMark(session, "told", scar)) || edited.includes(scar.path));
  const lead = "The user has left scars: review comments on this code. Deal with each before you go on.";
  return deliver(lead, await scarsFor(session, due), settled);
}

export async function blockOnScars(session: Session, event: HookEvent, request: HookRequest): Promise<HookResult> {
  const settled = await settleScars(session, event, request);
  return joinResults(settled.result, await blockOnOpen(settled), await blockOnUnreverted(settled));
}

async function blockOnOpen(settled: SettledScars): Promise<HookResult> {
  const { session } = settled;
  const all = settled.open.filter(({ origin }) => origin === "user");
  const open = await scarsFor(session, all);
  const due = open.filter((scar) => markOnce(scarMark(session, "held", scar)));
  if (due.length > 0) {
    due.forEach((scar) => markOnce(scarMark(session, "told", scar)));
    const lead = `${DO_NOT_STOP} The user's scars, which are review comments on this code, are still open.`;
    return { message: await deliver(lead, due, settled) };
  }
  if (open.length > 0) {
    return { notice: t`The agent left scars open (${open.length}): ${listLocations(open)}` };
  }
  // Tell the user, because the other agent may have been killed, and no hook sees that.
  return all.length > 0
    ? { notice: t`Scars wait for the other agent that wrote their lines (${all.length}): ${listLocations(all)}` }
    : {};
}

/** Checks the rejects that this agent has closed in this turn. Each blocks its stop once. */
async function blockOnUnreverted({ session, event }: SettledScars): Promise<HookResult> {
  const closed = readRecords(session.gitDir).filter(
    ({ id, kind, state }) => kind === "reject" && state === "resolved" && existsSync(markPath(session, "closed", id)),
  );
  const unreverted = (await checkAnswers(session, closed)).filter(({ isUnreverted }) => isUnreverted);
  if (unreverted.length === 0) {
    return {};
  }
  const due = unreverted.filter(({ id }) => markOnce(markPath(session, "held", `unreverted-${id}`)));
  return {
    message: due.length > 0 ? unrevertedMessage(DO_NOT_STOP, due, session, event) : undefined,
    notice: t`The agent resolved rejects and left their lines unchanged (${unreverted.length}): ${listLocations(unreverted)}`,
  };
}

async function deliver(lead: string, scars: Scar[], { session, event, request }: SettledScars) {
  if (scars.length === 0) {
    return undefined;
  }
  await markDelivered(session, scars);
  return scarMessage(lead, scars, session, event, request);
}
