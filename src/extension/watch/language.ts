import { extname, join } from "node:path";
import * as vscode from "vscode";
import type { Shown } from "../../core/live/live";
import { LIVE_SCHEME } from "./names";

/**
 * The manifest's own languages, which borrow TypeScript's colours. The real ones would start its server, and have it
 * analyse each text that goes by as a project of its own, which takes a second of the processor.
 */
const COLOURS_ONLY = { "kanzaki-ts": /^\.[cm]?ts$/, "kanzaki-tsx": /^\.([cm]?js|[jt]sx)$/ };

export async function languageOf(shown: Shown | undefined): Promise<string> {
  if (!shown) {
    // With a grammar at hand, the editor would compile it for half a second before it drew the first change.
    return "plaintext";
  }
  const {
    root,
    position: { file },
  } = shown;
  const own = Object.entries(COLOURS_ONLY).find(([, pattern]) => pattern.test(extname(file.path)));
  if (own) {
    return own[0];
  }
  // The API names a language only for a document. So one is opened that has the file's path, and its shebang.
  const query = /^#!.{0,200}/.exec(file.after || file.before)?.[0] ?? "";
  const uri = vscode.Uri.file(join(root, file.path)).with({ scheme: LIVE_SCHEME, query });
  return (await vscode.workspace.openTextDocument(uri)).languageId;
}
