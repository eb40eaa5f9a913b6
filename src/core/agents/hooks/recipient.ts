import { readEdits, type Edit } from "../../edit-log/log";
import type { Checkout } from "../../git/checkout";
import { readText, type Scar } from "../../scars";
import { groupBy } from "../../system/group-by";
import { lineFollower } from "../../text/follow-line";
import { splitLines } from "../../text/lines";
import type { ChangedFile } from "../../watch";
import { isActive, otherSessions, type Session } from "./session";

/** The user's scars for this agent. A scar on a line that another active agent wrote waits for that agent. */
export async function scarsFor(session: Session, scars: Scar[]): Promise<Scar[]> {
  const fromUser = scars.filter(({ origin }) => origin === "user");
  const otherAgents = new Set<string | undefined>(
    otherSessions(session)
      .filter(isActive)
      .map(({ id }) => id),
  );
  const edits = fromUser.length > 0 && otherAgents.size > 0 ? readEdits(session.gitDir) : [];

  const theirs = new Set<Scar>();
  for (const [path, inFile] of groupBy(fromUser, (scar) => scar.path)) {
    const history = edits.filter((edit) => edit.path === path);
    if (history.some((edit) => otherAgents.has(edit.session))) {
      const authors = await authorsOf(session, splitLines(await readText(session, path)), inFile, history);
      inFile.filter((scar) => otherAgents.has(authors.get(scar))).forEach((scar) => theirs.add(scar));
    }
  }
  return fromUser.filter((scar) => !theirs.has(scar));
}

/** The session of the latest edit that wrote each line, or deleted lines just above it. `history` is newest first. */
async function authorsOf(
  checkout: Checkout,
  now: string[],
  scars: Scar[],
  history: Edit[],
): Promise<Map<Scar, string>> {
  // Only needed when several agents share a file, so a hook does not load it otherwise.
  const { changedFileOf } = await import("../../watch");
  const authors = new Map<Scar, string>();
  const unknown = new Set(scars);
  for (const edit of history) {
    const file = unknown.size > 0 ? await changedFileOf(checkout, edit) : undefined;
    if (file?.kind !== "text" || now.length === 0) {
      unknown.forEach((scar) => authors.set(scar, edit.session));
      break;
    }
    for (const [scar, role] of await rolesIn(file, now, [...unknown])) {
      if (role === "written" || !authors.has(scar)) {
        authors.set(scar, edit.session);
      }
      if (role === "written") {
        unknown.delete(scar);
      }
    }
  }
  return authors;
}

/** For each scar, whether the edit wrote its line or deleted lines just above it. */
async function rolesIn({ after, hunks }: ChangedFile, now: string[], scars: Scar[]) {
  const then = splitLines(after);
  const ranges = hunks.map((hunk) => hunk.after);
  // Following lines is slow, so do it only for scars whose line has the text of an edited line.
  const texts = ranges.flatMap(({ start, count }) => then.slice(Math.max(start - 1, 0), start - 1 + (count || 1)));
  const touched = new Set(texts.map((text) => text.trim()));
  const candidates = scars.filter(({ line }) => line > now.length || touched.has(now[line - 1]?.trim() ?? ""));

  const roles = new Map<Scar, "written" | "under a deletion">();
  if (candidates.length === 0) {
    return roles;
  }
  const follow = await lineFollower(now, then);
  for (const scar of candidates) {
    const { line, isGone } = follow(scar.line);
    const range = ranges.find(({ start, count }) => start <= line && line < start + (count || 1));
    if (range && !isGone) {
      roles.set(scar, range.count > 0 ? "written" : "under a deletion");
    }
  }
  return roles;
}
