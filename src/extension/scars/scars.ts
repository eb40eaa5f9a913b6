import * as vscode from "vscode";
import type { Listing } from "../../core/scars/catalog";
import { hasMarker } from "../../core/scars/marker";
import type { Scar } from "../../core/scars/scar";
import { messageOf } from "../../core/system/error";
import { Batch } from "../batch";
import type { Basics } from "../basics";
import { CoreThread } from "../worker/thread";
import { fileOf } from "./documents";
import type { RepositoryFile } from "./jobs";

/** A repository's scars as they are on disk, or why they cannot be listed. */
export type Saved = Listing & { failure?: string };

const NOTHING: Saved = { open: [], answered: [] };

/** The scars of every repository. All that shows a scar reads it here. */
export class Scars implements vscode.Disposable {
  private readonly saved = new Map<string, Saved>();
  private readonly touched = new Map<string, Set<string> | "all">();
  private readonly changes = new vscode.EventEmitter<void>();
  private readonly listing: Batch<string>;
  private readonly warming: Batch;
  private toWarm: RepositoryFile | undefined;
  private queue = Promise.resolve();
  /** For what the user waits on. It holds the warm parser, and is never behind a review or a listing. */
  readonly thread: CoreThread;
  readonly onDidChange = this.changes.event;

  constructor(private readonly services: Pick<Basics, "context" | "log" | "thread" | "repositories">) {
    this.thread = new CoreThread(services.context.asAbsolutePath("dist/worker.js"), services.log);
    this.listing = new Batch(150, (root: string) => this.settle(root), services.log);
    this.warming = new Batch(150, () => this.toWarm && this.thread.run("warmUpScars", this.toWarm), services.log);
  }

  /** Has the thread read the file that the user looks at, so that a scar there does not wait for its parser. */
  warmUp(file: RepositoryFile): void {
    this.toWarm = file;
    this.warming.add();
  }

  /** Nothing until the repository has been searched. */
  in(root: string): Saved | undefined {
    return this.saved.get(root);
  }

  inFile({ repository, path }: RepositoryFile): Scar[] {
    return this.in(repository.root)?.open.filter((scar) => scar.path === path) ?? [];
  }

  /** The scars where they stand in a file's document now, unsaved ones included. */
  async inDocument(document: vscode.TextDocument): Promise<Scar[]> {
    const file = document.uri.scheme === "file" ? fileOf(this.services.repositories, document.uri) : undefined;
    if (!file) {
      return [];
    }
    const [text, known] = [document.getText(), this.inFile(file)];
    return known.length > 0 || hasMarker(text) ? this.thread.run("scarsInBuffer", { ...file, text, known }) : [];
  }

  /** Lists again soon: the given files, and those whose records have changed. */
  touch(root: string, paths: string[] | "all" = []): void {
    const waiting = this.touched.get(root) ?? new Set();
    if (paths === "all" || waiting === "all") {
      this.touched.set(root, "all");
    } else {
      paths.forEach((path) => waiting.add(path));
      this.touched.set(root, waiting);
    }
    this.listing.add(root);
  }

  /** Lists at once what was touched. */
  settle(root: string): Promise<void> {
    return (this.queue = this.queue.then(() => this.list(root)));
  }

  dispose(): void {
    vscode.Disposable.from(this.listing, this.warming, this.thread, this.changes).dispose();
  }

  private async list(root: string): Promise<void> {
    const repository = this.services.repositories.repositoryAt(root);
    const [previous, waiting] = [this.saved.get(root), this.touched.get(root)];
    this.touched.delete(root);
    if (!repository) {
      this.saved.delete(root);
    } else if (waiting) {
      const touched = !previous || waiting === "all" ? "all" : [...waiting];
      const listing = this.services.thread.run("listScars", { repository, touched });
      this.saved.set(root, await listing.catch((error: unknown) => ({ ...NOTHING, failure: messageOf(error) })));
    }
    if (JSON.stringify(previous) !== JSON.stringify(this.saved.get(root))) {
      this.changes.fire();
    }
  }
}
