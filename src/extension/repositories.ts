import { existsSync } from "node:fs";
import { basename, dirname, join, resolve } from "node:path";
import { t } from "@vscode/l10n";
import * as vscode from "vscode";
import type { Project, Repository } from "../core/git/repository";
import { isOutside, pathFrom, realPath } from "../core/system/files";
import { gitApi, type GitApi } from "./git-extension";
import { uriOf } from "./uris";
import { onEveryEvent, onWindowFocus, watchRepository } from "./watchers";

const RULES = ".kanzaki/rules.md";

/** What a menu passes to a command: a source control, a row of the Review view, or a file. */
export type RootHint = vscode.Uri | { root?: string; rootUri?: vscode.Uri } | undefined;

/**
 * The projects in the workspace, by the real paths of their roots: the Git extension's repositories, and the project
 * of each workspace folder. The list is empty in Restricted Mode, so nothing that needs a root runs there.
 */
export class Repositories implements vscode.Disposable {
  private readonly projects = new Map<string, Project>();
  private readonly changes = new vscode.EventEmitter<string>();
  private readonly listeners: vscode.Disposable[];
  private readonly watchers = new Map<string, vscode.Disposable>();
  private gitListeners: vscode.Disposable[] = [];
  private roots: string[] = [];
  /** By root, the real path of the file that KANZAKI_RULES_PATH names. */
  private customRules = new Map<string, string>();
  private watchedRoot: string | undefined;
  private discovery = Promise.resolve();
  /** Fires with a root that appeared or went, or whose index, HEAD, files, rules or cache may have changed. */
  readonly onDidChange = this.changes.event;

  constructor(private readonly log: vscode.LogOutputChannel) {
    const settings = vscode.workspace.createFileSystemWatcher("**/{.kanzaki,.kanzaki/**}");
    const touch = (uri: vscode.Uri) => this.touch(this.rootOf(uri));
    this.listeners = [
      onEveryEvent(settings, touch),
      onEveryEvent(vscode.workspace.createFileSystemWatcher("**/.env"), this.rediscover),
      vscode.workspace.onDidSaveTextDocument(({ uri }) => touch(this.customFolderOf(uri) ?? uri)),
      onWindowFocus(() => this.roots.forEach((it) => this.touch(it))),
      vscode.workspace.onDidChangeWorkspaceFolders(this.rediscover),
      vscode.workspace.onDidGrantWorkspaceTrust(this.rediscover),
      vscode.extensions.onDidChange(this.rediscover),
    ];
    setTimeout(this.rediscover);
  }

  async all(): Promise<string[]> {
    this.rediscover();
    await this.discovery;
    return this.roots;
  }

  /** The live view may show a worktree that is outside the workspace. Its scars and rules must work there too. */
  async setWatched(root: string | undefined): Promise<void> {
    this.watchedRoot = root;
    await this.all();
  }

  known(): string[] {
    return this.roots;
  }

  /** Whether any project or workspace folder has rules at its top. */
  haveRules(): boolean {
    const folders = [...this.roots, ...(vscode.workspace.workspaceFolders ?? []).map(({ uri }) => uri.fsPath)];
    return folders.some((folder) => existsSync(this.customRules.get(folder) ?? join(folder, RULES)));
  }

  /** Whether some rules file could apply to `path`, which is from `root`. It starts no process. */
  mayHaveRulesFor(root: string, path: string): boolean {
    const folder = dirname(path);
    const isHere = this.customRules.has(root) || existsSync(join(root, folder, RULES));
    return isHere || (folder !== "." && this.mayHaveRulesFor(root, folder));
  }

  customRulesFiles(): vscode.Uri[] {
    return [...this.customRules].map(([root, file]) => uriOf(root, pathFrom(root, file)));
  }

  /** The folder whose files a rules file is about. */
  governedBy(rulesFile: vscode.Uri): vscode.Uri {
    return this.customFolderOf(rulesFile) ?? vscode.Uri.joinPath(rulesFile, "../..");
  }

  withGit(): string[] {
    return this.roots.filter((root) => this.watchers.has(root));
  }

  repositoryAt(root: string): Repository | undefined {
    return [...this.projects.values()].find((project) => project.root === root)?.repository;
  }

  /** The innermost root that contains a file. */
  rootOf(uri: vscode.Uri): string | undefined {
    const path = uri.scheme === "file" ? realPath(uri.fsPath) : undefined;
    const containing = this.roots.filter((root) => path && !isOutside(pathFrom(root, path)));
    return containing.sort((a, b) => b.length - a.length)[0];
  }

  /** The root that a command is meant for. Asks when several repositories could be. */
  async pick(hint: RootHint): Promise<string | undefined> {
    const roots = await this.all();
    const uri = hint instanceof vscode.Uri ? hint : hint?.rootUri;
    const hinted = uri ? this.rootOf(uri) : roots.find((root) => hint && "root" in hint && root === hint.root);
    const withGit = this.withGit();
    if (roots.length === 0) {
      throw new Error(t`Open a folder first.`);
    }
    if (hinted !== undefined || withGit.length <= 1) {
      return hinted ?? withGit[0] ?? roots[0];
    }

    const active = vscode.window.activeTextEditor && this.rootOf(vscode.window.activeTextEditor.document.uri);
    const items = withGit
      .sort((a, b) => Number(b === active) - Number(a === active))
      .map((root) => ({ label: basename(root), description: root }));
    return (await vscode.window.showQuickPick(items, { placeHolder: t`Choose a repository` }))?.description;
  }

  /** Tells the listeners that something in `root` may have changed. */
  touch(root: string | undefined): void {
    if (root !== undefined) {
      this.changes.fire(root);
    }
  }

  dispose(): void {
    vscode.Disposable.from(...this.listeners, ...this.gitListeners, ...this.watchers.values(), this.changes).dispose();
  }

  private customFolderOf(rulesFile: vscode.Uri): vscode.Uri | undefined {
    const [root] = [...this.customRules].find(([, file]) => file === realPath(rulesFile.fsPath)) ?? [];
    return root === undefined ? undefined : uriOf(root, "");
  }

  private readonly rediscover = (): void => {
    if (vscode.workspace.isTrusted) {
      this.discovery = this.discovery
        .then(() => this.discover())
        .catch((error: unknown) => this.log.warn(String(error)));
    }
  };

  private async discover(): Promise<void> {
    const git = await gitApi();
    const uris = [
      ...(git?.repositories.map((repository) => repository.rootUri) ?? []),
      ...(vscode.workspace.workspaceFolders?.map((folder) => folder.uri) ?? []),
      ...(this.watchedRoot ? [vscode.Uri.file(this.watchedRoot)] : []),
    ];
    const folders = [...new Set(uris.filter(({ scheme }) => scheme === "file").map((uri) => uri.fsPath))];
    for (const [folder, { repository }] of this.projects) {
      if (!folders.includes(folder) || !existsSync(repository?.gitDir ?? "")) {
        this.projects.delete(folder);
      }
    }
    const projects = await Promise.all(folders.map((folder) => this.open(folder, git)));
    const customRules = new Map((await Promise.all(projects.map(customRulesOf))).flat());

    const describe = (root: string) =>
      [this.roots.includes(root), this.watchers.has(root), this.customRules.get(root)].join();
    const roots = [...new Set(projects.map(({ root }) => root))];
    const before = new Map([...this.roots, ...roots].map((root) => [root, describe(root)]));
    this.roots = roots;
    this.customRules = customRules;
    this.watch(git);
    before.forEach((was, root) => was !== describe(root) && this.touch(root));
  }

  /** A plain folder is not cached, because it may become a repository. If git fails, the next review says why. */
  private async open(folder: string, git: GitApi | undefined): Promise<Project> {
    const { openProject } = await import("../core/git/repository");
    const project =
      this.projects.get(folder) ?? (await openProject(folder, { gitPath: git?.git.path }).catch(() => undefined));
    if (project?.repository) {
      this.projects.set(folder, project);
    }
    return project ?? { root: realPath(folder), repository: undefined };
  }

  private watch(git: GitApi | undefined): void {
    vscode.Disposable.from(...this.gitListeners).dispose();
    this.gitListeners = [
      ...(git ? [git.onDidOpenRepository(this.rediscover), git.onDidCloseRepository(this.rediscover)] : []),
      ...(git?.repositories ?? []).map((it) => it.state.onDidChange(() => this.touch(this.rootOf(it.rootUri)))),
    ];

    for (const [root, watcher] of [...this.watchers].filter(([it]) => !this.repositoryAt(it))) {
      watcher.dispose();
      this.watchers.delete(root);
    }
    for (const { root, repository } of this.projects.values()) {
      if (repository && !this.watchers.has(root)) {
        this.watchers.set(
          root,
          watchRepository(repository, () => this.touch(root)),
        );
      }
    }
  }
}

async function customRulesOf(project: Project): Promise<[root: string, file: string][]> {
  const { root } = project;
  // Most projects have no `.env`, and need not load its reader.
  const dotEnv = existsSync(join(root, ".env"))
    ? await (await import("../core/setup/environment")).readDotEnv(project).catch(() => undefined)
    : undefined;
  const path = [process.env, dotEnv?.variables].map((it) => it?.KANZAKI_RULES_PATH).find(Boolean);
  return path ? [[root, realPath(resolve(root, path))]] : [];
}
