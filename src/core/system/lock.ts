import { accessSync, constants, mkdirSync } from "node:fs";
import { dirname } from "node:path";
import { t } from "@vscode/l10n";
import { hasErrno, KanzakiError } from "./error";

const OPTIONS = {
  realpath: false,
  // The retries outlast both a lock that a killed process left, and a token refresh over a slow network.
  stale: 5000,
  retries: { retries: 400, minTimeout: 5, maxTimeout: 100, randomize: true },
  // The default ends the process, which may be the editor's, when a laptop wakes from sleep.
  onCompromised: () => undefined,
};

/** Runs `work` while no other process holds the lock of a private file, which need not exist yet. */
export async function withLock<Result>(path: string, work: () => Result | Promise<Result>): Promise<Result> {
  mkdirSync(dirname(path), { recursive: true, mode: 0o700 });
  // The retries are for a lock that is held. In an agent's sandbox the folder is read-only, and stays so.
  accessSync(dirname(path), constants.W_OK);
  const { lock } = await import("proper-lockfile");
  const release = await lock(path, OPTIONS).catch((error: unknown) => {
    throw hasErrno(error, "ELOCKED")
      ? new KanzakiError("busy", t`Another Kanzaki keeps ${path} locked. Try again in a moment.`)
      : error;
  });
  try {
    return await work();
  } finally {
    await release().catch(() => undefined);
  }
}
