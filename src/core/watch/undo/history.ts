import { t } from "@vscode/l10n";
import type { Repository } from "../../git/repository";
import { resolveScar, listScars } from "../../scars";
import { readRecords } from "../../scars/records";
import { withLock } from "../../storage/lock";
import { KanzakiError } from "../../system/error";
import type { Revert } from "./revert";
import { UndoStore, type UndoEntry } from "./store";
import { undoRevert } from "./undo-revert";

/** A scar that was left. */
export interface LeftScar {
  /** From the root. */
  path: string;
  id: string;
  /** Replaces the default undo. The editor's can also remove the scar from an unsaved buffer. */
  undo?: () => void | Promise<void>;
}

/** The scars and reverts of one working tree. All its watchers share this history, and it is kept after they stop. */
export class UndoHistory {
  private readonly store: UndoStore;
  private readonly customUndos = new Map<string, LeftScar["undo"]>();

  constructor(private readonly repository: Repository) {
    this.store = new UndoStore(repository);
  }

  get isEmpty(): boolean {
    return this.store.names().length === 0;
  }

  addScar({ path, id, undo }: LeftScar): Promise<void> {
    this.customUndos.set(id, undo);
    return this.exclusively(() => void this.store.push({ kind: "scar", path, id }));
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

  /**
   * An entry that cannot be undone moves to the bottom. It may have the only copy of a file, but must not block the
   * rest.
   */
  undoLast(): Promise<UndoEntry> {
    return this.exclusively(async () => {
      const name = this.store.names().at(-1);
      if (name === undefined) {
        throw new KanzakiError("bad-input", t`There is no scar or revert to undo.`);
      }
      try {
        const entry = this.store.read(name);
        await (entry.kind === "scar" ? this.undoScar(entry.id, entry.path) : undoRevert(this.repository, entry));
        this.store.remove(name);
        return entry;
      } catch (error) {
        this.store.moveToBottom(name);
        throw error;
      }
    });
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
