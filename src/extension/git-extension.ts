// The part of the built-in Git extension's API, version 1, that Kanzaki uses.
import { t } from "@vscode/l10n";
import * as vscode from "vscode";
import { realPath } from "../core/system/files";

export interface GitRepository {
  rootUri: vscode.Uri;
  inputBox: { value: string };
  state: { HEAD?: { name?: string }; indexChanges: unknown[]; onDidChange: vscode.Event<void> };
  getRefs(query: { sort?: "committerdate" }): Promise<{ name?: string; type: number }[]>;
  add(paths: string[]): Promise<void>;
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

/**
 * Nothing in Restricted Mode, or when Git is turned off. Kanzaki must still start then, so it declares
 * no dependency.
 */
export async function gitApi(): Promise<GitApi | undefined> {
  const extension = await vscode.extensions.getExtension<GitExtension>("vscode.git")?.activate();
  return extension?.enabled ? extension.getAPI(1) : undefined;
}

/** Core runs the same git as Source Control does. */
export async function editorGit(): Promise<{ gitPath: string | undefined }> {
  return { gitPath: (await gitApi())?.git.path };
}

export async function gitRepositoryAt(root: string): Promise<GitRepository | undefined> {
  return (await gitApi())?.repositories.find(({ rootUri }) => realPath(rootUri.fsPath) === root);
}

export async function requireGitRepository(root: string): Promise<GitRepository> {
  const repository = await gitRepositoryAt(root);
  if (!repository) {
    throw new Error(t`Source Control has not opened ${root} as a repository. Open it there, then try again.`);
  }
  return repository;
}
