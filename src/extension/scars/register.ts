import * as vscode from "vscode";
import type { Services } from "../services";
import { registerScarCommands } from "./commands";
import { registerFollowing } from "./follow";
import { registerScarMarks } from "./marks";
import { registerScarsView } from "./view";

export function registerScars(services: Services): vscode.Disposable {
  return vscode.Disposable.from(
    registerScarCommands(services),
    registerFollowing(services),
    registerScarMarks(services),
    registerScarsView(services),
  );
}
