import * as vscode from "vscode";
import type { Results } from "../results";
import { registerActions } from "./actions";
import { registerCompletion } from "./completion";
import { registerValidation } from "./diagnostics";
import { registerHints } from "./hints";
import { registerHovers } from "./hovers";
import { RulesFiles } from "./rules-files";

export function startLanguage(selector: vscode.DocumentFilter, results: Results): vscode.Disposable {
  const files = new RulesFiles(selector);
  return vscode.Disposable.from(
    registerValidation(files),
    registerCompletion(files),
    registerHovers(files),
    registerHints(files, results),
    registerActions(files, results),
    files,
  );
}
