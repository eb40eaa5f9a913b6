import type * as vscode from "vscode";

/** Gathers a burst of events into one run for each key. Runs for the same key never overlap. */
export class Batch<Key = void> implements vscode.Disposable {
  private readonly waiting = new Set<Key>();
  private timer: NodeJS.Timeout | undefined;
  private isDisposed = false;

  constructor(
    private readonly delayMs: number,
    private readonly run: (key: Key) => unknown,
    private readonly log: vscode.LogOutputChannel,
    private readonly atOnce = 1,
  ) {}

  add(key: Key): void {
    this.waiting.add(key);
    this.schedule();
  }

  dispose(): void {
    this.isDisposed = true;
    this.waiting.clear();
  }

  private schedule(): void {
    if (this.waiting.size > 0 && !this.isDisposed) {
      this.timer ??= setTimeout(() => void this.flush(), this.delayMs);
    }
  }

  private async flush(): Promise<void> {
    const keys = [...this.waiting];
    for (let start = 0; start < keys.length; start += this.atOnce) {
      await Promise.all(keys.slice(start, start + this.atOnce).map((key) => this.runIfWaiting(key)));
    }
    this.timer = undefined;
    this.schedule();
  }

  private async runIfWaiting(key: Key): Promise<void> {
    try {
      if (this.waiting.delete(key)) {
        await this.run(key);
      }
    } catch (error) {
      this.log.warn(String(error));
    }
  }
}
