import * as vscode from "vscode";
import type { Services } from "../services";
import { registerScarCommands } from "./commands";
import { registerScarDecorations } from "./decorations";
import { registerDeletedByHand } from "./deleted-by-hand";
import { registerScarFileEvents } from "./file-events";
import { registerScarsView } from "./view";

export function registerScars(
  services: Pick<Services, "commentThreads" | "log" | "repositories" | "scars" | "thread">,
): vscode.Disposable {
  return vscode.Disposable.from(
    registerScarCommands(services),
    registerScarFileEvents(services),
    registerDeletedByHand(services),
    registerScarDecorations(services),
    registerScarsView(services),
  );
}
