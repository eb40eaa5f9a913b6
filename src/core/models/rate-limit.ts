import { setTimeout as sleep } from "node:timers/promises";
import { t } from "@vscode/l10n";

/** Most limits are counted by the minute. */
const MAX_WAIT_SECONDS = 60;
/** A server that keeps naming short waits is believed this many times. */
const TRUSTED_WAITS = 3;

export function describeWait(seconds: number): string {
  return t`Waiting ${seconds} s for a rate limit…`;
}

/** One pause for all of a job's requests, since any request would meet the same limit. */
export class RateLimitPause {
  private until = 0;
  /** The seconds of each pause since the last answer. */
  private pauses: number[] = [];

  /** `onWait` gets the seconds that are left, about once a second, and 0 at the end. */
  constructor(private readonly onWait: (seconds: number) => void) {}

  /** Pauses for as long as the server asked, or else for twice as long each time. False when it is time to give up. */
  begin(askedSeconds: number | undefined, now = Date.now()): boolean {
    if ((askedSeconds ?? 0) > MAX_WAIT_SECONDS) {
      return false;
    }
    // Requests that were sent together are refused together, and that is one pause.
    if (now < this.until) {
      this.until = Math.max(this.until, now + (askedSeconds ?? 0) * 1000);
      return true;
    }

    const left = this.pauses.reduce((rest, pause) => rest - pause, MAX_WAIT_SECONDS);
    if (left <= 0) {
      return false;
    }
    const isTrusted = askedSeconds !== undefined && this.pauses.length < TRUSTED_WAITS;
    const seconds = Math.max(askedSeconds ?? 0, isTrusted ? 0 : Math.min(2 ** this.pauses.length, left));
    this.pauses.push(seconds);
    this.until = now + seconds * 1000;
    return true;
  }

  /** An answer shows that waiting helps, so the next limit gets a whole minute again. */
  noteAnswer(): void {
    this.pauses = [];
  }

  secondsLeft(now = Date.now()): number {
    return Math.max(this.until - now, 0) / 1000;
  }

  /** Rejects when cancelled. */
  async wait(signal: AbortSignal): Promise<void> {
    for (let left; (left = this.secondsLeft()) > 0;) {
      this.onWait(Math.ceil(left));
      await sleep(Math.min(left, 1) * 1000, undefined, { signal });
    }
    this.onWait(0);
  }
}
