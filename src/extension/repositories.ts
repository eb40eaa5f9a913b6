import { existsSync } from "node:fs";
import { basename, resolve } from "node:path";
import { t } from "@vscode/l10n";
import * as vscode from "vscode";
import type { Project, Repository } from "../core/git/repository";
import { isOutside, pathFrom, realPath } from "../core/system/files";
import { gitApi, type GitApi } from "./git-extension";
import { onEveryEvent, watchRepository } from "./watchers";

/** What a menu passes to a command: a source control, a row of the Review view, or a file. */
export type RootHint = vscode.Uri | { root?: string; rootUri?: vscode.Uri } | undefined;

/**
 * The projects in the workspace, by their real roots: the Git extension's repositories, and whatever holds each
 * workspace folder. There are none in Restricted Mode, so nothing that starts from a root runs there.
 */
export class Repositories implements vscode.Disposable {
  private readonly projects = new Map<string, Project>();
  private readonly changes = new vscode.EventEmitter<string>();
  private readonly listeners: vscode.Disposable[];
  private readonly watchers = new Map<string, vscode.Disposable>();
  private gitListeners: vscode.Disposable[] = [];
  private roots: string[] = [];
  private discovery = Promise.resolve();
  /** Fires with a root that appeared or went, or whose index, HEAD, files, rules or cache may have changed. */
  readonly onDidChange = this.changes.event;

  constructor(private readonly log: vscode.LogOutputChannel) {
    const settings = vscode.workspace.createFileSystemWatcher("**/{.kanzaki,.kanzaki/**}");
    const touch = (uri: vscode.Uri) => this.touch(this.rootOf(uri));
    this.listeners = [
      onEveryEvent(settings, touch),
      vscode.workspace.onDidSaveTextDocument(({ uri }) => touch(uri)),
      vscode.window.onDidChangeWindowState(({ focused }) => focused && this.roots.forEach((it) => this.touch(it))),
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

  known(): string[] {
    return this.roots;
  }

  /** Whether any project or workspace folder has rules at its top. */
  haveRules(): boolean {
    const folders = [...this.roots, ...(vscode.workspace.workspaceFolders ?? []).map(({ uri }) => uri.fsPath)];
    return folders.some((folder) => existsSync(resolve(folder, process.env.KANZAKI_RULES_PATH || ".kanzaki/rules.md")));
  }

  withGit(): string[] {
    return this.roots.filter((root) => this.watchers.has(root));
  }

  repositoryAt(root: string): Repository | undefined {
    return [...this.projects.values()].find((project) => project.root === root)?.repository;
  }

  /** The innermost root that holds a file. */
  rootOf(uri: vscode.Uri): string | undefined {
    const path = uri.scheme === "file" ? realPath(uri.fsPath) : undefined;
    const holders = this.roots.filter((root) => path && !isOutside(pathFrom(root, path)));
    return holders.sort((a, b) => b.length - a.length)[0];
  }

  /** The root that a command is meant for. Asks when several repositories could be. */
  async pick(hint: RootHint): Promise<string | undefined> {
    const roots = await this.all();
    const uri = hint instanceof vscode.Uri ? hint : hint?.rootUri;
    const hinted = uri ? this.rootOf(uri) : roots.find((root) => hint && "root" in hint && root === hint.root);
    const withGit = this.withGit();
    if (roots.length === 0) {
      throw new Error(t`Open a folder to review it.`);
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

  touch(root: string | undefined): void {
    if (root !== undefined) {
      this.changes.fire(root);
    }
  }

  dispose(): void {
    vscode.Disposable.from(...this.listeners, ...this.gitListeners, ...this.watchers.values(), this.changes).dispose();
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
    ];
    const folders = [...new Set(uris.filter(({ scheme }) => scheme === "file").map((uri) => uri.fsPath))];
    [...this.projects.keys()].filter((it) => !folders.includes(it)).forEach((it) => this.projects.delete(it));
    const roots = new Set(await Promise.all(folders.map((folder) => this.open(folder, git))));

    const previous = new Set(this.roots);
    this.roots = [...roots];
    this.watch(git);
    [...previous, ...roots].filter((it) => previous.has(it) !== roots.has(it)).forEach((it) => this.touch(it));
  }

  /** Only a repository is remembered, since any other folder may become one. A review reports git's failures. */
  private async open(folder: string, git: GitApi | undefined): Promise<string> {
    const { openProject } = await import("../core/git/repository");
    const project =
      this.projects.get(folder) ?? (await openProject(folder, { gitPath: git?.git.path }).catch(() => undefined));
    if (project?.repository) {
      this.projects.set(folder, project);
    }
    return project?.root ?? realPath(folder);
  }

  private watch(git: GitApi | undefined): void {
    vscode.Disposable.from(...this.gitListeners).dispose();
    this.gitListeners = [
      ...(git ? [git.onDidOpenRepository(this.rediscover), git.onDidCloseRepository(this.rediscover)] : []),
      ...(git?.repositories ?? []).map((it) => it.state.onDidChange(() => this.touch(this.rootOf(it.rootUri)))),
    ];

    for (const [root, watcher] of [...this.watchers].filter(([it]) => !this.roots.includes(it))) {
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
