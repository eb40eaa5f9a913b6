import { t } from "@vscode/l10n";
import * as vscode from "vscode";
import { messageOf } from "../../core/system/error";
import { warn } from "../command";
import type { Services } from "../services";

const WAS_OFFERED = "walkthroughWasOffered";

/** These commands run nothing, so they work in Restricted Mode too. */
export function registerFirstRun({ context }: Pick<Services, "context">): vscode.Disposable {
  void offerWalkthrough(context.globalState);
  return vscode.Disposable.from(
    vscode.commands.registerCommand("kanzaki.init", init),
    vscode.commands.registerCommand("kanzaki.getStarted", () => openWalkthrough(`${context.extension.id}#start`)),
  );
}

/** Takes a folder, or else asks for one. */
async function init(folder: unknown): Promise<void> {
  const { createRules } = await import("./create-rules");
  await createRules(folder instanceof vscode.Uri ? folder : undefined).catch((error: unknown) =>
    warn(messageOf(error)),
  );
}

async function openWalkthrough(id: string): Promise<void> {
  const open = () => vscode.commands.executeCommand("workbench.action.openWalkthrough", id);
  // VS Code loads the extensions' walkthroughs at the first call. In a new profile, that call shows its own one.
  await open();
  await open();
}

/** VS Code does not open a walkthrough after an install from the command line. */
async function offerWalkthrough(state: vscode.Memento): Promise<void> {
  const isWanted = vscode.workspace.getConfiguration("workbench.welcomePage.walkthroughs").get("openOnInstall");
  if (!isWanted || state.get(WAS_OFFERED)) {
    return;
  }
  await state.update(WAS_OFFERED, true);
  const message = t`Kanzaki reviews your changes and watches your coding agent. A short walkthrough shows how.`;
  if (await vscode.window.showInformationMessage(message, t`Get Started`)) {
    await vscode.commands.executeCommand("kanzaki.getStarted");
  }
}
