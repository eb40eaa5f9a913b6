/** Something that was done to a file. */
export interface Undoable {
  /** From the root. */
  path: string;
  /** Throws a `KanzakiError`, and changes nothing, if it would overwrite newer work. */
  undo(): void | Promise<void>;
}

const MAX_UNDOABLES = 100;

export class UndoStack {
  private actions: Undoable[] = [];

  get last(): Undoable | undefined {
    return this.actions.at(-1);
  }

  push(action: Undoable): void {
    this.actions = [...this.actions, action].slice(-MAX_UNDOABLES);
  }

  /** One that is refused goes to the bottom. It may hold the only copy of a file, but must not block the others. */
  async undo(action: Undoable): Promise<void> {
    this.actions = this.actions.filter((other) => other !== action);
    try {
      await action.undo();
    } catch (error) {
      this.actions.unshift(action);
      throw error;
    }
  }
}
