import type * as vscode from "vscode";
import type { Feature } from "../../core/models/usage/log";
import { needsModel, type Rule } from "../../core/rules";
import { pathFrom, realPath } from "../../core/system/files";
import { requireModel } from "../model/require-model";
import type { ModelServices } from "../model/services";
import type { EditorSetup } from "../model/setup";

/**
 * For running some rules of a rules file. It asks for a model only if they need one. `path` is the file's, and `folder`
 * the one that it governs, both from the project's root.
 */
export async function setupForRules(
  services: ModelServices,
  file: vscode.Uri,
  rules: Rule[],
  feature: Feature,
): Promise<{ setup: EditorSetup; path: string; folder: string } | undefined> {
  const { repositories, loadSetup } = services;
  const folder = repositories.governedBy(file);
  const start = repositories.rootOf(folder) ?? realPath(folder.fsPath);
  const setup = await (rules.some(needsModel) ? requireModel(services, start, feature) : loadSetup(start));
  if (!setup) {
    return undefined;
  }
  const fromRoot = (uri: vscode.Uri) => pathFrom(setup.project.root, realPath(uri.fsPath));
  return { setup, path: fromRoot(file), folder: fromRoot(folder) };
}
