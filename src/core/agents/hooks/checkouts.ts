import { existsSync, readFileSync } from "node:fs";
import { basename, join, sep } from "node:path";
import { commonDirOf, findCheckout } from "../../git/checkout";
import { isSecretPath } from "../../system/secrets";
import { writeDisposable } from "../../storage/write";
import { listIfPresent, pathFrom, realPath } from "../../system/files";
import { fileNameFor } from "./marks";
import type { HookEvent } from "./event";
import { sessionPath, type Session } from "./session";

/** The part of an event that concerns one repository. */
export interface CheckoutEvent {
  session: Session;
  /** The edited paths, from its root. */
  paths: string[];
  /** True if the agent runs in this repository, and false if it only edits a file there. */
  isWorkingFolder: boolean;
}

/** One for each repository that the agent works in or edits, and each submodule or worktree that it has edited before. */
export function splitByCheckout({ session: id, folders, paths }: HookEvent): CheckoutEvent[] {
  const byRoot = new Map<string, CheckoutEvent>();
  const add = (real: string, isWorkingFolder: boolean) => {
    const checkout = findCheckout(real);
    if (checkout && !byRoot.has(checkout.root)) {
      byRoot.set(checkout.root, { session: { ...checkout, id }, paths: [], isWorkingFolder });
    }
    return checkout && byRoot.get(checkout.root);
  };

  const [working] = folders.flatMap((folder) => add(realPath(folder), true) ?? []);
  const nestedFolder = working ? sessionPath(working.session, "inner") : "";
  const known = existsSync(nestedFolder) ? listIfPresent(nestedFolder).filter((name) => !name.includes(".")) : [];
  for (const name of known) {
    add(realPath(readFileSync(join(nestedFolder, name), "utf8")), false);
  }

  for (const named of paths) {
    const real = realPath(named);
    const found = add(real, false);
    if (!found) {
      continue;
    }
    const { root, gitDir } = found.session;
    const path = pathFrom(root, real);
    // The target of a link named `.env` is a secret, whatever its own name.
    const hidesSecret = basename(named) !== basename(path) && isSecretPath(basename(named)) && !isSecretPath(path);
    found.paths.push(...(hidesSecret || /(^|\/)\.git(\/|$)/i.test(path) ? [] : [path]));
    if (
      working &&
      !found.isWorkingFolder &&
      !known.includes(fileNameFor(root)) &&
      (root.startsWith(working.session.root + sep) || commonDirOf(gitDir) === commonDirOf(working.session.gitDir))
    ) {
      writeDisposable(join(nestedFolder, fileNameFor(root)), root);
    }
  }
  return [...byRoot.values()];
}
