import * as vscode from "vscode";
import type { Answer, ScarList, Scar } from "../../core/scars";
import { hasMarker } from "../../core/scars/marker";
import { messageOf } from "../../core/system/error";
import { Batch } from "../batch";
import type { Repositories } from "../repositories";
import type { CoreThread } from "../worker/thread";
import { fileOf } from "./documents";
import type { RepositoryFile } from "./jobs";

/** A repository's scars as they are on disk, or why they cannot be listed. */
type SavedScars = ScarList & { failure?: string };

interface NewScar {
  root: string;
  path: string;
  id: string;
  undo: () => Promise<void>;
}

const NO_SCARS: SavedScars = { open: [], answered: [] };

/** The scars of every repository. The views, lenses and decorations all read them from here. */
export class ScarIndex implements vscode.Disposable {
  private readonly saved = new Map<string, SavedScars>();
  private readonly stalePaths = new Map<string, Set<string> | "all">();
  private readonly changes = new vscode.EventEmitter<void>();
  private readonly listing: Batch<string>;
  private readonly newScars = new vscode.EventEmitter<NewScar>();
  private readonly startedAt = new Date().toISOString();
  private readonly unread = new Map<string, boolean>();
  private queue = Promise.resolve();
  readonly onDidChange = this.changes.event;
  /** Fires for each scar that is left from an editor or a finding, so that the live view can undo it. */
  readonly onDidLeaveScar = this.newScars.event;

  constructor(
    private readonly services: { log: vscode.LogOutputChannel; thread: CoreThread; repositories: Repositories },
  ) {
    this.listing = new Batch(150, (root: string) => this.refresh(root), services.log);
  }

  /** Nothing until the repository has been searched. */
  inRepository(root: string): SavedScars | undefined {
    return this.saved.get(root);
  }

  inFile({ repository, path }: RepositoryFile): Scar[] {
    return this.inRepository(repository.root)?.open.filter((scar) => scar.path === path) ?? [];
  }

  /** The scars in a document's current text, which may have unsaved edits. */
  async inDocument(document: vscode.TextDocument): Promise<Scar[]> {
    const file = document.uri.scheme === "file" ? fileOf(this.services.repositories, document.uri) : undefined;
    if (!file) {
      return [];
    }
    const [text, known] = [document.getText(), this.inFile(file)];
    return known.length > 0 || hasMarker(text)
      ? this.services.thread.run("scarsInBuffer", { ...file, text, known })
      : [];
  }

  /** An answer is unread if it came while this window was open, until `setUnread` says otherwise. */
  isUnread({ id, resolvedAt = "" }: Answer): boolean {
    return this.unread.get(id) ?? resolvedAt > this.startedAt;
  }

  setUnread({ id }: Answer, isUnread: boolean): void {
    this.unread.set(id, isUnread);
    this.changes.fire();
  }

  /** Schedules a new search of these files, and of any file whose scar records have changed. */
  invalidate(root: string, paths: string[] | "all" = []): void {
    const stale = this.stalePaths.get(root) ?? new Set();
    if (paths === "all" || stale === "all") {
      this.stalePaths.set(root, "all");
    } else {
      paths.forEach((path) => stale.add(path));
      this.stalePaths.set(root, stale);
    }
    this.listing.add(root);
  }

  /** Runs the scheduled search now. */
  refresh(root: string): Promise<void> {
    return (this.queue = this.queue.then(() => this.list(root)));
  }

  announceNew(scar: NewScar): void {
    this.newScars.fire(scar);
  }

  dispose(): void {
    vscode.Disposable.from(this.listing, this.changes, this.newScars).dispose();
  }

  private async list(root: string): Promise<void> {
    const repository = this.services.repositories.repositoryAt(root);
    const [previous, stale] = [this.saved.get(root), this.stalePaths.get(root)];
    this.stalePaths.delete(root);
    if (!repository) {
      this.saved.delete(root);
    } else if (stale) {
      const changedPaths = !previous || stale === "all" ? "all" : [...stale];
      const listing = this.services.thread.run("listScars", { repository, changedPaths });
      this.saved.set(root, await listing.catch((error: unknown) => ({ ...NO_SCARS, failure: messageOf(error) })));
    }
    if (JSON.stringify(previous) !== JSON.stringify(this.saved.get(root))) {
      this.changes.fire();
    }
  }
}
