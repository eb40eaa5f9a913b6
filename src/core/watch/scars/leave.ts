import type { Repository } from "../../git/repository";
import { addScar, refuseRepeat, wordsOf, type ScarRequest, type Wording } from "../../scars";
import { hasMarker, MAX_TEXT_LENGTH } from "../../scars/marker";
import type { LeftScar } from "../undo/history";
import type { ScarTarget } from "./target";

const MAX_QUOTED = 80;

export async function leaveScar(repository: Repository, target: ScarTarget, wording: Wording): Promise<LeftScar> {
  const request = requestFor(target, wording);
  await refuseRepeat(repository, request);
  const scar = await addScar(repository, request, target.text);
  return { path: scar.path, id: scar.id };
}

/** A scar on a pure deletion stands above unrelated code, so its text names the lines that were removed. */
export function requestFor({ path, line, deleted }: ScarTarget, wording: Wording): ScarRequest {
  const { kind, text } = wordsOf(wording);
  const named = deleted.length > 0 ? `${text} (${removalOf(deleted)})` : text;
  return { path, line, kind, text: named.length > MAX_TEXT_LENGTH ? text : named };
}

/** Agents read this, so it is never translated. */
function removalOf(lines: string[]): string {
  const removal = lines.length === 1 ? "the line removed here" : `the ${lines.length} lines removed here`;
  const first = lines.find((line) => /[\p{L}\p{N}]/u.test(line) && !hasMarker(line))?.trim();
  if (first === undefined) {
    return removal;
  }
  return `${removal}: ${first.slice(0, MAX_QUOTED)}${lines.length > 1 || first.length > MAX_QUOTED ? " ..." : ""}`;
}
