import { randomUUID } from "node:crypto";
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
  /** Without it, only this watch can undo the scar. */
  id?: string;
  /** A host's own way, which may reach into an unsaved buffer. */
  undo?: () => void | Promise<void>;
}

/** The scars and reverts of one working tree. All who watch it share them, and they outlast the watch. */
export class UndoHistory {
  private readonly store: UndoStore;
  private readonly customUndos = new Map<string, LeftScar["undo"]>();

  constructor(private readonly repository: Repository) {
    this.store = new UndoStore(repository);
  }

  get isEmpty(): boolean {
    return this.store.names().length === 0;
  }

  addScar({ path, id = randomUUID(), undo }: LeftScar): Promise<void> {
    this.customUndos.set(id, undo);
    return this.exclusively(() => void this.store.push({ kind: "scar", path, id }));
  }

  /** What a revert takes is safe on disk before it is written. A write that breaks off halfway can be undone too. */
  revert({ deed, write, isUntouched }: Revert): Promise<boolean> {
    return this.exclusively(async () => {
      const name = this.store.push(deed);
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

  /** One that is refused goes to the bottom. It may hold the only copy of a file, but must not block the others. */
  undoLast(): Promise<UndoEntry> {
    return this.exclusively(async () => {
      const name = this.store.names().at(-1);
      if (name === undefined) {
        throw new KanzakiError("bad-input", t`There is no scar or revert to undo.`);
      }
      try {
        const deed = this.store.read(name);
        await (deed.kind === "scar" ? this.undoScar(deed.id, deed.path) : undoRevert(this.repository, deed));
        this.store.remove(name);
        return deed;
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
      const standing = new Set(records.filter(({ state }) => state !== "resolved").map((record) => record.id));
      if (standing.has(id)) {
        throw error;
      }
      // The agent answers most scars. Each would otherwise cost a key on the way to a revert below them.
      const resolved = new Set(records.map((record) => record.id).filter((other) => !standing.has(other)));
      this.store.removeScars((other) => other === id || resolved.has(other));
      throw new KanzakiError("bad-input", t`The scar in ${path} is no longer open, so nothing was undone.`);
    }
  }

  private exclusively<Result>(work: () => Result | Promise<Result>): Promise<Result> {
    return withLock(this.store.folder, work);
  }
}
