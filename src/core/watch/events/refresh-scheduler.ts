import { setTimeout as sleep } from "node:timers/promises";

/** What a refresh had to do. */
export interface RefreshResult {
  paths: number;
  foundChange: boolean;
}

/** One write is several events, a moment apart. */
const GATHER_MS = 2;
const PAUSE_MS = { min: 15, max: 400, perPath: 5 };

/**
 * Starts the first refresh at once, and pauses between those that follow. An event never postpones a refresh, so
 * constant writes cannot block it. The pause grows with the number of paths, and while refreshes find no change.
 */
export class RefreshScheduler {
  private isWanted = false;
  private isRunning = false;

  constructor(private readonly refresh: () => Promise<RefreshResult>) {}

  request(): void {
    this.isWanted = true;
    if (!this.isRunning) {
      this.isRunning = true;
      setTimeout(() => void this.run(), GATHER_MS);
    }
  }

  private async run(): Promise<void> {
    try {
      for (let pause = 0; this.isWanted;) {
        this.isWanted = false;
        const { paths, foundChange } = await this.refresh();
        const backoff = paths > 0 && !foundChange ? pause * 2 : 0;
        pause = Math.min(PAUSE_MS.max, Math.max(PAUSE_MS.min, paths * PAUSE_MS.perPath, backoff));
        await sleep(pause);
      }
    } finally {
      this.isRunning = false;
    }
  }
}
