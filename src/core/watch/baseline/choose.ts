import { hostname } from "node:os";
import { t } from "@vscode/l10n";
import type { Repository } from "../../git/repository";
import { findForkPoint, readHead } from "../../git/status";
import { hasErrno, KanzakiError } from "../../system/error";
import { printable } from "../../text/printable";
import type { Baseline, StoredState } from "./store";

/** How long a watcher on another host counts as running. Its process cannot be checked from here. */
const OTHER_HOST_MS = 24 * 60 * 60 * 1000;

export interface BaselineChoice {
  /** Shows the whole work since HEAD left this branch. It moves the baseline of other watchers too. */
  base?: string;
  /** Keeps the stored baseline, as after a reload. */
  resume?: boolean;
  /** The base to use in place of HEAD, unless someone else is watching. */
  defaultBase?: string;
}

/** The baseline of a watcher that starts now. */
export async function chooseBaseline(
  repository: Repository,
  stored: StoredState | undefined,
  { base, resume, defaultBase }: BaselineChoice,
): Promise<Baseline> {
  if (base !== undefined) {
    return baselineAt(repository, base);
  }
  return stored && (resume || stored.watchers.some(mayBeRunning))
    ? followBase(repository, stored.baseline)
    : baselineAt(repository, defaultBase).catch(() => readHead(repository));
}

/** A rebase or a merge moves the place where HEAD left its base. If the base is deleted, the baseline stays. */
export async function followBase(repository: Repository, baseline: Baseline): Promise<Baseline> {
  return baseline.base === undefined ? baseline : baselineAt(repository, baseline.base).catch(() => baseline);
}

/** Where HEAD left `base`. Without a base, it is HEAD. */
export async function baselineAt(repository: Repository, base?: string): Promise<Baseline> {
  const head = await readHead(repository);
  const id = base === undefined ? head.id : await findForkPoint(repository, base);
  if (id === undefined) {
    throw new KanzakiError(
      "bad-input",
      t`${printable(base ?? "")} is not a branch or commit that shares history with HEAD. Name another, or fetch it.`,
    );
  }
  return { ...head, id, ...(base && { base }) };
}

/** When in doubt, true. An old baseline only shows more, while a new one would hide changes from that watcher. */
export function mayBeRunning({ host, pid, time = 0 }: StoredState["watchers"][number]): boolean {
  try {
    // Signal 0 only asks whether the process exists.
    return host === hostname() ? process.kill(pid, 0) : Date.now() - time < OTHER_HOST_MS;
  } catch (error) {
    return !hasErrno(error, "ESRCH");
  }
}
