import { t } from "@vscode/l10n";
import type { Repository } from "../../git/repository";
import { ChangedMeanwhile, listScars, resolveScar } from "../../scars";
import { readRecords } from "../../scars/records";
import { withLock } from "../../storage/lock";
import { KanzakiError, messageOf } from "../../system/error";
import type { SharedState } from "../baseline/shared-state";
import type { Baseline } from "../baseline/store";
import { moveOnDisk, replaceOnDisk } from "./replace-on-disk";
import type { Revert } from "./revert";
import { pathsOf, UndoStore, type RevertEntry, type UndoEntry } from "./store";
import { planUndo } from "./undo-revert";

/** A scar that was left. */
export interface LeftScar {
  /** From the root. */
  path: string;
  id: string;
  /** Replaces the default undo. The editor's can also remove the scar from an unsaved buffer. */
  undo?: () => void | Promise<void>;
}

/** The entry stays on top, so the next undo gets the same answer, until the user skips it or overwrites. */
export class UndoRefused extends KanzakiError {
  constructor(
    message: string,
    readonly entryName: string,
    readonly canOverwrite = false,
  ) {
    super("busy", message);
  }
}

export interface UndoOptions {
  /** Throws if the host must not have this file written, as when it has unsaved edits. */
  beforeWrite?: (path: string) => void;
  /** The refusal that the user answered by choosing to overwrite the newer work. */
  overwrite?: UndoRefused;
}

/** The scars, reverts and resets of one working tree. All its watchers share them, and they outlast the watchers. */
export class UndoHistory {
  private readonly store: UndoStore;
  private readonly customUndos = new Map<string, LeftScar["undo"]>();

  constructor(
    private readonly repository: Repository,
    private readonly shared: SharedState,
  ) {
    this.store = new UndoStore(repository);
  }

  get isEmpty(): boolean {
    return this.store.names().length === 0;
  }

  addScar({ path, id, undo }: LeftScar): Promise<void> {
    this.customUndos.set(id, undo);
    return this.exclusively(() => void this.store.push({ kind: "scar", path, id }));
  }

  addReset(baseline: Baseline): Promise<void> {
    return this.exclusively(() => void this.store.push({ kind: "baseline", baseline }));
  }

  /**
   * Saves the undo entry before it writes the file. If the write fails halfway, the entry stays so that it can be
   * undone.
   */
  revert({ undoEntry, write, isUntouched }: Revert): Promise<boolean> {
    return this.exclusively(async () => {
      const name = this.store.push(undoEntry);
      let isWritten: boolean | undefined;
      try {
        return (isWritten = await write());
      } finally {
        if (!(isWritten ?? !isUntouched())) {
          this.store.remove(name);
        }
      }
    });
  }

  undoLast(options: UndoOptions): Promise<UndoEntry> {
    return this.exclusively(async () => {
      const name = this.store.names().at(-1);
      if (name === undefined) {
        throw new KanzakiError("bad-input", t`There is no scar or revert to undo.`);
      }
      const entry = this.store.read(name);
      if (!(entry.kind === "scar" && this.customUndos.get(entry.id))) {
        pathsOf(entry).forEach((path) => options.beforeWrite?.(path));
      }
      try {
        await this.undo(name, entry, options.overwrite?.entryName === name);
        return entry;
      } catch (error) {
        const canSkip = !(error instanceof UndoRefused) && this.store.names().includes(name);
        throw canSkip ? new UndoRefused(messageOf(error), name) : error;
      }
    });
  }

  /** The entry moves to the bottom, since it may have the only copy of a file. */
  skip({ entryName }: UndoRefused): Promise<void> {
    return this.exclusively(() => this.store.moveToBottom(entryName));
  }

  private async undo(name: string, entry: UndoEntry, mayOverwrite: boolean): Promise<void> {
    if (entry.kind === "scar") {
      await this.undoScar(entry.id, entry.path);
    } else if (entry.kind === "baseline") {
      await this.shared.setBaseline(entry.baseline);
    } else if (entry.kind === "move") {
      if (!(await moveOnDisk(this.repository, entry.oldPath, entry.path))) {
        throw new ChangedMeanwhile(entry.oldPath);
      }
    } else {
      return this.undoRevert(name, entry, mayOverwrite);
    }
    this.store.remove(name);
  }

  /** Overwriting is a revert of its own, on top of the entry. So neither version of the lines is ever lost. */
  private async undoRevert(name: string, entry: RevertEntry, mayOverwrite: boolean): Promise<void> {
    const { path } = entry;
    const { current, next, overwritten } = await planUndo(this.repository, entry);
    if (overwritten && !mayOverwrite) {
      throw new UndoRefused(t`${path} has changed where it was reverted, so nothing was undone.`, name, true);
    }
    const added = overwritten && this.store.push(overwritten);
    if (!(await replaceOnDisk(this.repository, path, current, next))) {
      if (added) {
        this.store.remove(added);
      }
      throw new ChangedMeanwhile(path);
    }
    if (!added) {
      this.store.remove(name);
    }
  }

  private async undoScar(id: string, path: string): Promise<void> {
    const customUndo = this.customUndos.get(id);
    try {
      await (customUndo ? customUndo() : resolveScar(this.repository, { id, path }, { forget: true }));
    } catch (error) {
      await listScars(this.repository, [path]);
      const records = readRecords(this.repository.gitDir);
      const open = new Set(records.filter(({ state }) => state !== "resolved").map((record) => record.id));
      if (open.has(id)) {
        throw error;
      }
      // Drop the entries of all resolved scars at once. Otherwise each would cost a key press before an older revert.
      const resolved = new Set(records.map((record) => record.id).filter((other) => !open.has(other)));
      this.store.removeScars((other) => other === id || resolved.has(other));
      throw new KanzakiError("bad-input", t`The scar in ${path} is no longer open, so nothing was undone.`);
    }
  }

  private exclusively<Result>(work: () => Result | Promise<Result>): Promise<Result> {
    return withLock(this.store.folder, work);
  }
}
