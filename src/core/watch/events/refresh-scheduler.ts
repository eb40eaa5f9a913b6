import { setTimeout as sleep } from "node:timers/promises";

/** What a refresh had to do. */
export interface RefreshResult {
  paths: number;
  foundChange: boolean;
}

/** One write is several events, a moment apart. */
const GATHER_MS = 2;
const REST_MS = { least: 15, most: 400, perPath: 5 };

/**
 * Starts a refresh at once after a quiet spell, and rests between those that follow. No event puts a refresh off,
 * so a stream of writes cannot starve it. The rest grows in a storm, and while refreshes find nothing.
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
      for (let rest = 0; this.isWanted;) {
        this.isWanted = false;
        const { paths, foundChange } = await this.refresh();
        const backoff = paths > 0 && !foundChange ? rest * 2 : 0;
        rest = Math.min(REST_MS.most, Math.max(REST_MS.least, paths * REST_MS.perPath, backoff));
        await sleep(rest);
      }
    } finally {
      this.isRunning = false;
    }
  }
}
