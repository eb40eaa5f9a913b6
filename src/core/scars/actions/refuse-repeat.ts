import { t } from "@vscode/l10n";
import type { Repository } from "../../git/repository";
import { KanzakiError } from "../../system/error";
import { wordsOf } from "../comments/wording";
import { scarsInBuffer } from "../list/buffer";
import { scanOneFile } from "../list/list";
import type { Scar } from "../scar";
import type { ScarRequest } from "./add";

/** A key that is pressed twice must leave one scar. `unsavedText` is the file in an editor with unsaved edits. */
export async function refuseRepeat(repository: Repository, request: ScarRequest, unsavedText?: string): Promise<void> {
  const { path, line } = request;
  const { kind, text } = wordsOf(request);
  const saved = (await scanOneFile(repository, path)).scars;
  const scars = unsavedText === undefined ? saved : await scarsInBuffer(repository, path, unsavedText, saved);

  const isHere = (scar: Scar) => scar.line === line || scar.comment?.line === line;
  // A scar on a deletion names the removed lines in brackets. Its comment then fills the gap, so a repeat names none.
  const hasSameText = (scar: Scar) => scar.text === text || scar.text.startsWith(`${text} (the `);
  if (scars.some((scar) => scar.origin === "user" && scar.kind === kind && isHere(scar) && hasSameText(scar))) {
    throw new KanzakiError("bad-input", t`That line has this scar already.`);
  }
}
