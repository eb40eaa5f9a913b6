// The complaint that Make This a Rule starts from: a scar, a defect, or else the selection.
import { t } from "@vscode/l10n";
import * as vscode from "vscode";
import { requireRepository } from "../../core/git/repository";
import { typedOccurrence, type Occurrence } from "../../core/learn/complaints";
import { defectOccurrence } from "../../core/learn/history";
import { saveTyped } from "../../core/learn/saved-complaints";
import { DEFAULT_TEXT } from "../../core/scars/marker";
import { splitLines } from "../../core/text/lines";
import { maskLines } from "../../core/text/mask-secrets";
import type { FindingHint } from "../findings/actions";
import { shownLine } from "../scars/appearance";
import type { ScarHint } from "../scars/commands";
import { fileOf } from "../scars/documents";
import type { AnswerHint } from "../scars/threads";
import type { Services } from "../services";
import { uriOf } from "../uris";

type ComplaintServices = Pick<Services, "placements" | "repositories" | "scars">;

/** What a CodeLens, a row, a thread or a quick fix passes. */
export type ComplaintHint = ScarHint | AnswerHint | FindingHint;

const LONGEST_SELECTION = 4000;

export async function complaintAt(services: ComplaintServices, hint?: ComplaintHint) {
  const subject = await (hint ? fromHint(services, hint) : atCursor(services));
  if ("finding" in subject) {
    return { root: subject.root, occurrences: [defectOccurrence(subject.finding)] };
  }
  const { root, id, text = "", path, quote } = subject;
  const words = Object.values(DEFAULT_TEXT).includes(text) ? await askWhatIsWrong(services, root) : text;
  if (words === undefined) {
    return undefined;
  }
  const typed = { ...typedOccurrence(words), path, quote };
  const occurrences: Occurrence[] = id === undefined ? [typed] : [typed, { ...typed, id, source: "scar" }];
  return { root, occurrences };
}

/** The answer is saved at once, so it is not lost if the model fails. */
async function askWhatIsWrong({ repositories }: ComplaintServices, root: string): Promise<string | undefined> {
  const words = await vscode.window.showInputBox({
    prompt: t`What is wrong with this code? A rule is written from your words, and tested.`,
    placeHolder: t`For example: use the logger, not the console`,
    ignoreFocusOut: true,
  });
  if (!words?.trim()) {
    return undefined;
  }
  await saveTyped(requireRepository({ root, repository: repositories.repositoryAt(root) }), [words]);
  return words;
}

interface Subject {
  root: string;
  path: string;
  quote?: string;
  /** The id and the text are set for a scar. */
  id?: string;
  text?: string;
}

async function fromHint({ scars }: ComplaintServices, hint: ComplaintHint): Promise<Subject | FindingHint> {
  if ("finding" in hint) {
    return hint;
  }
  const { root } = hint;
  const openIn = async (path: string) => scars.inDocument(await vscode.workspace.openTextDocument(uriOf(root, path)));
  const scar =
    "scarId" in hint
      ? (await openIn(hint.path)).find(({ id }) => id === hint.scarId)
      : scars.inRepository(root)?.answered.find(({ id }) => id === hint.answerId);
  if (!scar) {
    throw new Error(t`That scar is no longer open. Look for it in the Scars view.`);
  }
  return { root, ...scar };
}

async function atCursor({ placements, repositories, scars }: ComplaintServices): Promise<Subject | FindingHint> {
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
  const defect = placements
    .in(document.uri)
    .find(({ finding, range }) => finding.defect && range.start.line === line - 1);
  if (defect && selection.isEmpty) {
    return defect;
  }

  const { start, end } = selection;
  const stop = end.character === 0 && end.line > start.line ? end.line : end.line + 1;
  const quote = maskLines(splitLines(document.getText())).slice(start.line, stop).join("\n");
  if (quote.length > LONGEST_SELECTION) {
    throw new Error(t`The selection is longer than ${LONGEST_SELECTION} characters. Select only the lines at fault.`);
  }
  return { root, path: file.path, quote };
}
