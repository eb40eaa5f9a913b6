import { accessSync, constants, mkdirSync } from "node:fs";
import { dirname } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { t } from "@vscode/l10n";
import { hasErrno, KanzakiError } from "../system/error";

const OPTIONS = {
  realpath: false,
  stale: 5000,
  // The default ends the process, which may be the editor's, when a laptop wakes from sleep.
  onCompromised: () => undefined,
};
/** They outlast both a lock that a killed process left, and a token refresh over a slow network. */
const ATTEMPTS = 400;

/** Runs `work` while no other process holds the lock of a private file, which need not exist yet. */
export async function withLock<Result>(path: string, work: () => Result | Promise<Result>): Promise<Result> {
  mkdirSync(dirname(path), { recursive: true, mode: 0o700 });
  // In an agent's sandbox the folder is read-only, and stays so.
  accessSync(dirname(path), constants.W_OK);
  const release = await acquire(path);
  try {
    return await work();
  } finally {
    await release().catch(() => undefined);
  }
}

/** The library's own retries would wait as long for a full disk. */
async function acquire(path: string): Promise<() => Promise<void>> {
  const { lock } = await import("proper-lockfile");
  for (let attempt = 1; attempt <= ATTEMPTS; attempt++) {
    try {
      return await lock(path, OPTIONS);
    } catch (error) {
      // Windows says EPERM of a lock that is just being removed.
      if (!hasErrno(error, "ELOCKED", "EPERM")) {
        throw error;
      }
      await sleep(Math.min(100, 5 * attempt * (1 + Math.random())));
    }
  }
  throw new KanzakiError("busy", t`Another Kanzaki keeps ${path} locked. Try again in a moment.`);
}
