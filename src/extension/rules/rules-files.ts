import { isDeepStrictEqual } from "node:util";
import * as vscode from "vscode";
import { parseRules, type ParsedRules } from "../../core/rules";
import type { Repositories } from "../repositories";
import { listFiles } from "./list-files";

const TYPING_PAUSE_MS = 150;
const DISK_PAUSE_MS = 1000;

/** An open rules file, with its unsaved edits. */
export interface RulesFile {
  parsed: ParsedRules;
  /** The files that it governs, from its own folder. Absent until they have been listed. */
  paths: string[] | undefined;
}

/** The open rules files. Each version is parsed once, whichever feature asks first. */
export class RulesFiles implements vscode.Disposable {
  private readonly versions = new WeakMap<vscode.TextDocument, { version: number; parsed: ParsedRules }>();
  private readonly paths = new WeakMap<vscode.TextDocument, string[]>();
  private readonly changes = new vscode.EventEmitter<void>();
  private readonly typing = setTimeout(() => this.changes.fire(), TYPING_PAUSE_MS);
  private readonly disk = setTimeout(() => this.relist(), DISK_PAUSE_MS);
  private readonly listeners: vscode.Disposable;
  private listing = Promise.resolve();
  /** Fires when one was opened, closed or edited, or the files that it governs changed. */
  readonly onDidChange = this.changes.event;

  constructor(
    readonly selector: vscode.DocumentSelector,
    private readonly repositories: Repositories,
  ) {
    const watcher = vscode.workspace.createFileSystemWatcher("**", false, true, false);
    const onDisk = ({ path }: vscode.Uri) => path.includes("/.git/") || this.disk.refresh();
    this.listeners = vscode.Disposable.from(
      watcher,
      watcher.onDidCreate(onDisk),
      watcher.onDidDelete(onDisk),
      vscode.workspace.onDidGrantWorkspaceTrust(() => this.relist()),
      vscode.workspace.onDidOpenTextDocument((document) => this.includes(document) && this.relist()),
      vscode.workspace.onDidCloseTextDocument((document) => this.includes(document) && this.typing.refresh()),
      vscode.workspace.onDidChangeTextDocument(({ document }) => this.includes(document) && this.typing.refresh()),
    );
    this.relist();
  }

  documents(): vscode.TextDocument[] {
    return vscode.workspace.textDocuments.filter((document) => this.includes(document));
  }

  read(document: vscode.TextDocument): RulesFile {
    let known = this.versions.get(document);
    if (known?.version !== document.version) {
      known = { version: document.version, parsed: parseRules(document.getText()) };
      this.versions.set(document, known);
    }
    return { parsed: known.parsed, paths: this.paths.get(document) };
  }

  dispose(): void {
    clearTimeout(this.typing);
    clearTimeout(this.disk);
    this.listeners.dispose();
    this.changes.dispose();
  }

  private includes(document: vscode.TextDocument): boolean {
    return vscode.languages.match(this.selector, document) > 0;
  }

  /** One listing at a time, so that an old one never overwrites a new one. Format errors do not wait for it. */
  private relist(): void {
    this.typing.refresh();
    this.listing = this.listing.then(async () => {
      for (const document of this.documents()) {
        const paths = await listFiles(this.repositories.governedBy(document.uri)).catch(() => undefined);
        // Glob matches are cached by the array, so it is replaced only when it differs.
        if (paths && !isDeepStrictEqual(paths, this.paths.get(document))) {
          this.paths.set(document, paths);
          this.changes.fire();
        }
      }
    });
  }
}
