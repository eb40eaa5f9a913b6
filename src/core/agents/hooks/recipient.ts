import type { Checkout } from "../../git/checkout";
import { decodeFile } from "../../git/content/encoding";
import type { Scar } from "../../scars/scar";
import { bytesOf, readDisk } from "../../storage/disk";
import { groupBy } from "../../system/group-by";
import { lineFollower } from "../../text/follow-line";
import { splitLines } from "../../text/lines";
import type { ChangedFile } from "../../watch/file";
import { MAX_SHOWN_BYTES } from "../../watch/load";
import { readEdits, type Edit } from "../log/log";
import { fileOf } from "../log/operations";
import { isPresent, othersThan, type Session } from "./session";

/** Leaves out what is not the user's word, and scars on lines that another agent wrote, while that one is there. */
export async function scarsFor(session: Session, scars: Scar[]): Promise<Scar[]> {
  const fromUser = scars.filter(({ origin }) => origin === "user");
  const rivals = new Set<string | undefined>(
    othersThan(session)
      .filter(isPresent)
      .map(({ id }) => id),
  );
  const edits = fromUser.length > 0 && rivals.size > 0 ? readEdits(session.gitDir) : [];

  const theirs = new Set<Scar>();
  for (const [path, inFile] of groupBy(fromUser, (scar) => scar.path)) {
    const history = edits.filter((edit) => edit.path === path);
    if (history.some((edit) => rivals.has(edit.session))) {
      const authors = await authorsOf(session, await linesOf(session, path), inFile, history);
      inFile.filter((scar) => rivals.has(authors.get(scar))).forEach((scar) => theirs.add(scar));
    }
  }
  return fromUser.filter((scar) => !theirs.has(scar));
}

async function linesOf(checkout: Checkout, path: string): Promise<string[]> {
  return splitLines(await decodeFile(checkout, path, bytesOf(readDisk(checkout.root, path, MAX_SHOWN_BYTES))));
}

/** The session of the latest edit that wrote each line, or deleted lines just above it. `history` is newest first. */
async function authorsOf(
  checkout: Checkout,
  now: string[],
  scars: Scar[],
  history: Edit[],
): Promise<Map<Scar, string>> {
  const authors = new Map<Scar, string>();
  const unknown = new Set(scars);
  for (const edit of history) {
    const file = unknown.size > 0 ? await fileOf(checkout, edit) : undefined;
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

/** What one edit did to the lines of those scars that it bears on. */
async function rolesIn({ after, hunks }: ChangedFile, now: string[], scars: Scar[]) {
  const then = splitLines(after);
  const spans = hunks.map((hunk) => hunk.after);
  // Following lines is slow, and most edits have none that reads like a scar's.
  const texts = spans.flatMap(({ start, count }) => then.slice(Math.max(start - 1, 0), start - 1 + (count || 1)));
  const touched = new Set(texts.map((text) => text.trim()));
  const candidates = scars.filter(({ line }) => line > now.length || touched.has(now[line - 1]?.trim() ?? ""));

  const roles = new Map<Scar, "written" | "under a deletion">();
  if (candidates.length === 0) {
    return roles;
  }
  const follow = await lineFollower(now, then);
  for (const scar of candidates) {
    const { line, isGone } = follow(scar.line);
    const span = spans.find(({ start, count }) => start <= line && line < start + (count || 1));
    if (span && !isGone) {
      roles.set(scar, span.count > 0 ? "written" : "under a deletion");
    }
  }
  return roles;
}
