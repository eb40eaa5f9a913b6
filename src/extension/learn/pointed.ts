// What Make This a Rule is about: a scar, or else the selection.
import { t } from "@vscode/l10n";
import * as vscode from "vscode";
import { typedReport, type Report } from "../../core/learn/complaints";
import { DEFAULT_TEXT } from "../../core/scars/marker";
import type { ScarHint } from "../scars/commands";
import { fileOf } from "../scars/documents";
import { shownLine } from "../scars/looks";
import type { Services } from "../services";
import { uriOf } from "../uris";

const LONGEST_SELECTION = 4000;

export async function complaintAt(services: Services, hint?: ScarHint) {
  const { root, id, text = "", ...place } = await (hint ? hinted(services, hint) : atCursor(services));
  const isWorded = !Object.values(DEFAULT_TEXT).includes(text);
  const words = isWorded
    ? text
    : await vscode.window.showInputBox({
        prompt: t`What is wrong with this code? A rule is written from your words, and tested.`,
        placeHolder: t`For example: use the logger, not the console`,
        ignoreFocusOut: true,
      });
  if (!words?.trim()) {
    return undefined;
  }
  const typed = typedReport(words);
  const reports: Report[] = [{ ...typed, id: id ?? typed.id, path: place.path, quote: place.quote }];
  return { root, reports };
}

interface Pointed {
  root: string;
  path: string;
  quote?: string;
  /** A scar's. */
  id?: string;
  text?: string;
}

async function hinted({ scars }: Services, { root, path, scarId }: ScarHint): Promise<Pointed> {
  const document = await vscode.workspace.openTextDocument(uriOf(root, path));
  const scar = (await scars.inDocument(document)).find(({ id }) => id === scarId);
  if (!scar) {
    throw new Error(t`That scar is no longer open. Look for it in the Scars view.`);
  }
  return { root, ...scar };
}

async function atCursor({ repositories, scars }: Services): Promise<Pointed> {
  const editor = vscode.window.activeTextEditor;
  const file = editor && fileOf(repositories, editor.document.uri);
  if (!editor || !file) {
    throw new Error(t`Select some lines in a file of a git repository first, or put the cursor on a scar.`);
  }
  const { document, selection } = editor;
  const { root } = file.repository;
  const line = selection.active.line + 1;
  const scar = (await scars.inDocument(document)).find((it) => shownLine(it) === line || it.line === line);
  if (scar && selection.isEmpty) {
    return { root, ...scar };
  }

  const quote = document.getText(selection.isEmpty ? document.lineAt(line - 1).range : selection);
  if (quote.length > LONGEST_SELECTION) {
    throw new Error(t`The selection is longer than ${LONGEST_SELECTION} characters. Select only the lines at fault.`);
  }
  return { root, path: file.path, quote };
}
