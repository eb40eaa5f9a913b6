import * as vscode from "vscode";
import { registerReplayLens } from "../replay/lens";
import type { Services } from "../services";
import { registerActions } from "./actions";
import { registerCompletion } from "./completion";
import { registerValidation } from "./diagnostics";
import { registerExampleTests, type TestServices } from "./example-tests";
import { registerHints } from "./hints";
import { registerHovers } from "./hovers";
import { RulesFiles } from "./rules-files";

export type RulesServices = TestServices & Pick<Services, "results">;

export function startLanguage(selector: vscode.DocumentSelector, services: RulesServices): vscode.Disposable {
  const { repositories, results } = services;
  const files = new RulesFiles(selector, repositories);
  return vscode.Disposable.from(
    registerValidation(files),
    registerCompletion(files),
    registerHovers(files),
    registerHints(files, results),
    registerActions(files, results),
    registerExampleTests(files, services),
    registerReplayLens(files, services),
    files,
  );
}
