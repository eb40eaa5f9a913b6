import { extname, join } from "node:path";
import * as vscode from "vscode";
import type { Shown } from "../../../core/watch";
import { LIVE_SCHEME } from "../../uris";
import { documentOf, SIDES } from "./sides";

/**
 * Languages from package.json that only borrow TypeScript's colours. The real ones would start its language server,
 * which spends a second on each text that is shown.
 */
const COLOURS_ONLY = { "kanzaki-ts": /^\.[cm]?ts$/, "kanzaki-tsx": /^\.([cm]?js|[jt]sx)$/ };

export async function languageOf(shown: Shown | undefined): Promise<string> {
  if (!shown) {
    return "plaintext";
  }
  const { file } = shown.position;
  const own = Object.entries(COLOURS_ONLY).find(([, pattern]) => pattern.test(extname(file.path)));
  if (own) {
    return own[0];
  }
  // The API gives a language only for a document. So open one with the file's path, and its shebang as the text.
  const query = /^#!.{0,200}/.exec(file.after || file.before)?.[0] ?? "";
  const uri = vscode.Uri.file(join(shown.root, file.path)).with({ scheme: LIVE_SCHEME, query });
  return (await vscode.workspace.openTextDocument(uri)).languageId;
}

/** Sets it on both sides of the diff. */
export async function setLanguage(language: string): Promise<void> {
  const documents = SIDES.flatMap((side) => documentOf(side) ?? []).filter((it) => it.languageId !== language);
  await Promise.all(documents.map((it) => vscode.languages.setTextDocumentLanguage(it, language)));
}

/** Whether long lines wrap in that language. By default they do in Markdown. */
export function wrapsIn(languageId: string): boolean {
  return vscode.workspace.getConfiguration("editor", { languageId }).get("wordWrap") !== "off";
}
