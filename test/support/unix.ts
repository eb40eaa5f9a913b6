import type { Context } from "mocha";

/** Skips a test on Windows, which has none of these by default. In `before`, it skips the whole `describe`. */
export function needsUnix(test: Context, what: "sh" | "links" | "file modes"): void {
  if (process.platform === "win32") {
    test.runnable().title += ` (needs ${what})`;
    test.skip();
  }
}
