import { t } from "@vscode/l10n";
import * as vscode from "vscode";
import { registerCommands } from "../command";
import type { Services } from "../services";
import { LIVE_SCHEME } from "../uris";
import { shownLine } from "./appearance";
import { askWording } from "./ask-wording";
import { changeScar, type ScarServices } from "./change";
import { fileOf, unsavedDocument } from "./documents";
import { leaveScar } from "./leave";

/** Names a scar to a command. A CodeLens, a hover and a row pass one. Without it, the scar at the cursor is meant. */
export interface ScarHint {
  root: string;
  path: string;
  scarId: string;
}

const KINDS = { ask: "ask", reject: "reject", comment: "free" } as const;

export function registerScarCommands(services: ScarServices & Pick<Services, "log">): vscode.Disposable {
  const { log, repositories, scars } = services;

  const leave = (action: keyof typeof KINDS) => async (argument?: unknown) => {
    const { document, selection } = activeEditor();
    const kind = KINDS[action];
    const getWording = () => (kind === "free" ? askWording(kind, argument) : { kind });
    // Only the live view knows which file its diff shows.
    await (document.uri.scheme === LIVE_SCHEME
      ? vscode.commands.executeCommand(`kanzaki.live.${action}`, argument)
      : leaveScar(services, document, selection.start.line + 1, getWording));
  };

  async function resolve(hint?: ScarHint): Promise<void> {
    const { file, scar } = await (hint ? fromHint(hint) : atCursor());
    await changeScar(services, file, scar, "resolve");
  }

  async function edit(hint?: ScarHint, argument?: unknown): Promise<void> {
    const { file, scar } = await (hint ? fromHint(hint) : atCursor());
    const wording = await askWording(scar.kind, argument, scar.text);
    if (wording) {
      await changeScar(services, file, scar, wording);
    }
  }

  async function fromHint({ root, path, scarId }: ScarHint) {
    const repository = repositories.repositoryAt(root);
    const file = repository && { repository, path };
    const buffer = file && unsavedDocument(repositories, file);
    const all = [...(buffer ? await scars.inDocument(buffer) : []), ...(file ? scars.inFile(file) : [])];
    const scar = all.find(({ id }) => id === scarId);
    if (!file || !scar) {
      throw new Error(t`That scar is no longer open. Look for it in the Scars view.`);
    }
    return { file, scar };
  }

  async function atCursor() {
    const { document, selection } = activeEditor();
    const line = selection.active.line + 1;
    const file = fileOf(repositories, document.uri);
    const all = await scars.inDocument(document);
    const scar = all.find((it) => shownLine(it) === line) ?? all.find((it) => it.line === line);
    if (!file || !scar) {
      throw new Error(t`There is no scar on this line. Choose one in the Scars view.`);
    }
    return { file, scar };
  }

  async function refresh(): Promise<void> {
    for (const root of await repositories.all()) {
      scars.invalidate(root, "all");
      await scars.refresh(root);
    }
  }

  return registerCommands(log, {
    "kanzaki.scarAsk": leave("ask"),
    "kanzaki.scarReject": leave("reject"),
    "kanzaki.scarComment": leave("comment"),
    "kanzaki.resolveScar": resolve,
    "kanzaki.editScar": edit,
    "kanzaki.refreshScars": refresh,
  });
}

function activeEditor(): vscode.TextEditor {
  const editor = vscode.window.activeTextEditor;
  if (!editor) {
    throw new Error(t`No text editor is active. Put the cursor on a line first.`);
  }
  return editor;
}
