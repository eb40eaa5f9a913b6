import { basename, dirname, join } from "node:path";
import type { Repository } from "../../git/repository";
import { isOutside, pathFrom, realPath } from "../../system/files";
import { storePath } from "../baseline/store";

/** What the host has reported since the last refresh. */
export interface PendingEvents {
  /** From the root. The empty path stands for everything. */
  paths: Set<string>;
  /** Git's settings changed, so the baseline's files may check out differently. */
  hasNewSettings: boolean;
}

/** Collects a file watcher's events until the next refresh, and drops those that do not matter. It runs no git. */
export class EventQueue {
  private pending: PendingEvents = { paths: new Set([""]), hasNewSettings: false };
  private readonly store: string;
  private readonly settings: string[];
  /** The files in the git directory that affect the view. */
  private readonly gitFiles: string[];

  constructor(private readonly repository: Repository) {
    const { gitDir, commonDir } = repository;
    this.store = storePath(repository);
    this.settings = ["config", "info/attributes", "info/exclude"].map((name) => join(commonDir, name));
    const ownFiles = ["HEAD", "logs/HEAD", "MERGE_HEAD", "reftable/tables.list", "index"];
    this.gitFiles = [...this.settings, ...ownFiles.map((name) => join(gitDir, name))];
  }

  get gitFolders(): string[] {
    return [...new Set([this.store, ...this.gitFiles].map((path) => dirname(path)))];
  }

  /** Returns whether the event calls for a refresh. */
  add(reported: string): boolean {
    const absolute = this.resolve(reported);
    const path = this.gitFiles.includes(absolute) ? "" : pathFrom(this.repository.root, absolute);
    if (isOutside(path) || /^\.git(\/|$)/.test(path)) {
      return absolute === this.store;
    }
    this.put({ paths: new Set([path]), hasNewSettings: this.settings.includes(absolute) });
    return true;
  }

  put({ paths, hasNewSettings }: PendingEvents): void {
    paths.forEach((path) => this.pending.paths.add(path));
    this.pending.hasNewSettings ||= hasNewSettings;
  }

  take(): PendingEvents {
    const { pending } = this;
    this.pending = { paths: new Set(), hasNewSettings: false };
    return pending;
  }

  /** The host may know the repository by way of a link, and VS Code spells a drive's letter in lower case. */
  resolve(reported: string): string {
    const { root } = this.repository;
    const path = pathFrom(root, reported);
    return isOutside(path) ? join(realPath(dirname(reported)), basename(reported)) : join(root, path);
  }
}
