// The part of the built-in Git extension's API, version 1, that Kanzaki uses.
import * as vscode from "vscode";
import { realPath } from "../core/system/files";

export interface GitRepository {
  rootUri: vscode.Uri;
  inputBox: { value: string };
  state: { HEAD?: { name?: string; upstream?: { remote: string; name: string } }; onDidChange: vscode.Event<void> };
  getRefs(query: { sort?: "committerdate" }): Promise<{ name?: string; commit?: string; type: number }[]>;
  commit(message: string, options: { signoff?: boolean; signCommit?: boolean }): Promise<void>;
}

export interface GitApi {
  git: { path: string };
  repositories: GitRepository[];
  onDidOpenRepository: vscode.Event<GitRepository>;
  onDidCloseRepository: vscode.Event<GitRepository>;
}

interface GitExtension {
  enabled: boolean;
  getAPI(version: 1): GitApi;
}

/** Nothing in Restricted Mode, or when the user has turned Git off. That is why it is no declared dependency. */
export async function gitApi(): Promise<GitApi | undefined> {
  const extension = await vscode.extensions.getExtension<GitExtension>("vscode.git")?.activate();
  return extension?.enabled ? extension.getAPI(1) : undefined;
}

export async function gitRepositoryAt(root: string): Promise<GitRepository | undefined> {
  return (await gitApi())?.repositories.find(({ rootUri }) => realPath(rootUri.fsPath) === root);
}
