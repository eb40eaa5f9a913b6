import { t } from "@vscode/l10n";
import * as vscode from "vscode";
import type { Wording } from "../../core/scars";
import { targetNow, requestFor, type Live, type Shown } from "../../core/watch";
import type { Action } from "../../core/watch/actions";
import { askWording } from "../scars/ask-wording";
import { withUndo, type ScarServices } from "../scars/change";
import { unsavedDocument } from "../scars/documents";
import { leaveScar } from "../scars/leave";
import type { Services } from "../services";
import { uriOf } from "../uris";
import { revealHunk } from "./diff/reveal-hunk";
import { pickBase } from "./pick-base";
import { review, seekFinding, seekUnread } from "./review";
import { undo } from "./undo";

type ActionServices = ScarServices & Pick<Services, "results">;
type Handler<Target = Shown> = (live: Live, shown: Target, services: ActionServices, argument: unknown) => unknown;

/** Makes a handler do nothing in an empty view. */
function ifShown(handler: Handler): Handler<Shown | undefined> {
  return (live, shown, ...rest) => shown && handler(live, shown, ...rest);
}

/** The other keys replace the session. */
export type SessionAction = Exclude<Action, "nextWorktree" | "previousWorktree">;

/** These move the view only when they finish, so the next key waits for them. */
export const SEEKING: SessionAction[] = ["nextUnread", "nextFinding", "previousFinding"];

/** What each key of the live view does. */
export const ACTION_HANDLERS: Record<SessionAction, Handler<Shown | undefined>> = {
  nextHunk: (live) => live.move("nextHunk"),
  previousHunk: (live) => live.move("previousHunk"),
  nextFile: (live) => live.move("nextFile"),
  previousFile: (live) => live.move("previousFile"),
  nextUnread: (live, _shown, services) => seekUnread(live, services),
  follow: (live) => live.follow(),
  ask: ifShown(scar(() => ({ kind: "ask" }))),
  reject: ifShown(scar(() => ({ kind: "reject" }))),
  comment: ifShown(scar((live, argument) => live.whilePaused(() => askWording("free", argument)))),
  revert: ifShown(revert),
  edit: ifShown(edit),
  toggleSeen: ifShown((live, { position }) => live.watch.toggleSeen(position)),
  undo: (live, _shown, services) => undo(live, services),
  review: (live, _shown, services) => review(live, services, "kanzaki.reviewWorkingTree"),
  lookForBugs: (live, _shown, services) => review(live, services, "kanzaki.lookForBugs"),
  nextFinding: (live, _shown, services) => seekFinding(live, services, 1),
  previousFinding: (live, _shown, services) => seekFinding(live, services, -1),
  resetBaseline: (live) => live.resetBaseline((question) => confirm(question, t`Reset Baseline`)),
  chooseBase: (live, _shown, _services, base) => chooseBase(live, base),
  toggleStream: (live) => live.toggleStream(),
  // The palette shows each command with the key that it has now, and offers to change it.
  help: () => vscode.commands.executeCommand("workbench.action.quickOpen", ">Kanzaki Live: "),
};

function scar(getWording: (live: Live, argument: unknown) => Wording | Promise<Wording | undefined>): Handler {
  return async (live, shown, services, argument) => {
    const wording = await getWording(live, argument);
    const buffer = bufferOf(live, shown, services);
    if (wording && buffer) {
      const target = await targetNow(live.watch.repository, shown.position, buffer.getText());
      const { line, kind, text } = requestFor(target, wording);
      await leaveScar(services, buffer, line, () => ({ kind, text }));
    } else if (wording) {
      // Parsing the file is left to the core thread.
      await live.scar(shown, wording, async (repository, target) => {
        const request = requestFor(target, wording);
        const left = await services.thread.run("addScar", { repository, request, seenText: target.text });
        return withUndo(services, repository, left);
      });
    }
  };
}

async function revert(live: Live, shown: Shown, services: ScarServices): Promise<void> {
  if (bufferOf(live, shown, services)) {
    throw new Error(
      t`${shown.position.file.path} has unsaved edits, which would bring the hunk back. Save or discard them first.`,
    );
  }
  await live.revert(shown, async (question) => {
    await revealHunk(shown.position);
    return confirm(question, t`Revert`);
  });
}

async function confirm(question: string, button: string): Promise<boolean> {
  const options = { modal: true, detail: t`You can undo this in the live view.` };
  return (await vscode.window.showWarningMessage(question, options, button)) !== undefined;
}

async function edit(live: Live, shown: Shown, services: ScarServices): Promise<void> {
  const line = await live.lineToEdit(shown, bufferOf(live, shown, services)?.getText());
  const options = { selection: new vscode.Range(line - 1, 0, line - 1, 0) };
  await vscode.commands.executeCommand("vscode.open", uriOf(shown.root, shown.position.file.path), options);
}

/** A key binding may name the base. */
async function chooseBase({ watch }: Live, argument: unknown): Promise<void> {
  const base = typeof argument === "string" ? argument : await pickBase(watch.repository);
  if (base !== undefined) {
    await watch.resetBaseline(base);
  }
}

function bufferOf({ watch }: Live, { position }: Shown, { repositories }: ScarServices) {
  return unsavedDocument(repositories, { repository: watch.repository, path: position.file.path });
}
