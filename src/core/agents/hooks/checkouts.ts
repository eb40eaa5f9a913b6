import { existsSync, readFileSync, realpathSync } from "node:fs";
import { basename, dirname, join, relative, sep } from "node:path";
import { findCheckout } from "../../git/checkout";
import { isSecretPath } from "../../system/secrets";
import { writeDisposable } from "../../storage/write";
import { listIfPresent } from "../../system/files";
import { nameFor } from "./marks";
import type { HookEvent } from "./event";
import { sessionPath, type Session } from "./session";

/** An event, as it bears on one repository. */
export interface Visit {
  session: Session;
  /** The edited paths, from its root. */
  paths: string[];
  /** The agent works there, and does not just edit a file in it. */
  isHome: boolean;
}

/** One for each repository that the agent works in or edits, and each submodule that it has edited before. */
export function visitsOf({ session: id, folders, paths }: HookEvent): Visit[] {
  const visits = new Map<string, Visit>();
  const visit = (real: string, isHome: boolean) => {
    const checkout = findCheckout(real);
    if (checkout && !visits.has(checkout.root)) {
      visits.set(checkout.root, { session: { ...checkout, id }, paths: [], isHome });
    }
    return checkout && visits.get(checkout.root);
  };

  const [home] = folders.flatMap((folder) => visit(withoutLinks(folder), true) ?? []);
  const inner = home ? sessionPath(home.session, "inner") : "";
  const known = existsSync(inner) ? listIfPresent(inner).filter((name) => !name.includes(".")) : [];
  for (const name of known) {
    visit(withoutLinks(readFileSync(join(inner, name), "utf8")), false);
  }

  for (const named of paths) {
    const real = withoutLinks(named);
    const found = visit(real, false);
    if (!found) {
      continue;
    }
    const { root } = found.session;
    const path = relative(root, real).replaceAll(sep, "/");
    // A link such as `.env` makes a secret of a file with an ordinary name.
    const hidesSecret = isSecretPath(basename(named)) && !isSecretPath(path);
    found.paths.push(...(hidesSecret || /(^|\/)\.git(\/|$)/i.test(path) ? [] : [path]));
    if (home && !found.isHome && root.startsWith(home.session.root + sep) && !known.includes(nameFor(root))) {
      writeDisposable(join(inner, nameFor(root)), root);
    }
  }
  return [...visits.values()];
}

function withoutLinks(path: string): string {
  const isKnown = existsSync(path) || dirname(path) === path;
  return isKnown ? realpathSync.native(path) : join(withoutLinks(dirname(path)), basename(path));
}
