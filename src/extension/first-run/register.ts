import * as vscode from "vscode";
import { messageOf } from "../../core/system/error";
import { warn } from "../command";

/** `kanzaki.init` takes a folder, or else asks for one. It runs nothing, so it works in Restricted Mode too. */
export function registerFirstRun(): vscode.Disposable {
  return vscode.commands.registerCommand("kanzaki.init", async (folder: unknown) => {
    const { createRules } = await import("./create-rules");
    await createRules(folder instanceof vscode.Uri ? folder : undefined).catch((error: unknown) =>
      warn(messageOf(error)),
    );
  });
}
