import { existsSync, lstatSync, renameSync, statSync } from "node:fs";
import { basename, dirname, join, resolve } from "node:path";
import { t } from "@vscode/l10n";
import { KanzakiError } from "../system/error";
import { isOutside, pathFrom, readIfPresent, realPath } from "../system/files";
import { withLock } from "../system/lock";
import { writeAtomically } from "../system/write";
import type { Repository } from "./repository";
import { runGit } from "./run";
import { statePath } from "./state";

const BLOCK = /# kanzaki: start\r?\n[^]*?# kanzaki: end\r?\n/;
const SHELL_SHEBANG = /^#!.*\b(ba|da|z|k)?sh\b.*\r?\n/;
const KEPT_NAME = "pre-commit.before-kanzaki";
const RUN_KEPT = `kept="$(dirname "$0")/${KEPT_NAME}"\n[ ! -x "$kept" ] || exec "$kept" "$@"\n`;

/**
 * Makes `git commit` run a review, keeping any hook that is there. `command` starts this copy of Kanzaki.
 * Returns the hook's path.
 */
export async function installPreCommit(repository: Repository, command: string[]): Promise<string> {
  const path = join(await hooksFolder(repository), "pre-commit");
  const fromRoot = pathFrom(repository.root, path);
  const isShared = !isOutside(fromRoot) && isOutside(pathFrom(realPath(repository.commonDir), path));
  const block = reviewBlock(isShared ? undefined : command);
  // Two at once could each set a hook aside, the second over the user's own.
  await withLock(statePath(repository, "hook"), () => install(path, block));
  return path;
}

function install(path: string, block: string): void {
  // Latin-1 gives every byte back as it was.
  const text = readIfPresent(path)?.toString("latin1");
  const ours = Buffer.from(block).toString("latin1");
  const extended = text === undefined ? undefined : extend(path, text, ours);
  if (extended !== undefined) {
    writeAtomically(path, Buffer.from(extended, "latin1"), { mode: statSync(path).mode | 0o111 });
  } else {
    replace(path, `#!/bin/sh\n${block}`);
  }
}

/** Husky points git at scripts that it generates, which call the ones in the folder above. */
async function hooksFolder({ git, root }: Repository): Promise<string> {
  const folder = realPath(resolve(root, (await runGit(git, ["rev-parse", "--git-path", "hooks"])).trimEnd()));
  return basename(folder) === "_" && existsSync(join(folder, "h")) ? dirname(folder) : folder;
}

/** A hook that others check out must hold no path of this machine. */
function reviewBlock(command: string[] | undefined): string {
  const quoted = (command ?? ["node_modules/.bin/kanzaki"]).map(
    (word) => `'${word.replaceAll("'", String.raw`'\''`)}'`,
  );
  return `# kanzaki: start
if [ -d .kanzaki ]; then
  if ${quoted.map((word) => `[ -f ${word} ]`).join(" && ")}; then
    ${quoted.join(" ")} check || exit
  else
    kanzaki check || exit
  fi
fi
# kanzaki: end
`;
}

/** The user's hook with the review in it, unless it cannot take one. */
function extend(path: string, text: string, block: string): string | undefined {
  if (BLOCK.test(text)) {
    return text.replace(BLOCK, () => block);
  }
  // At the top, because a script may end in `exit` or `exec`.
  const shebang = SHELL_SHEBANG.exec(text)?.[0] ?? "";
  return canExtend(path, text) ? shebang + block + text.slice(shebang.length) : undefined;
}

/** A link's target is someone else's file, and a hook that is not executable was switched off. Husky's need no mode. */
function canExtend(path: string, text: string): boolean {
  const stats = lstatSync(path);
  const isOn = (stats.mode & 0o100) !== 0 || process.platform === "win32" || existsSync(join(dirname(path), "_", "h"));
  return stats.isFile() && isOn && (SHELL_SHEBANG.test(text) || !(text.startsWith("#!") || text.includes("\0")));
}

/** Sets the user's hook aside, to be run by ours. Ours is written first, so that a full disk leaves theirs in place. */
function replace(path: string, hook: string): void {
  const kept = join(dirname(path), KEPT_NAME);
  const [hasOwn, hasKept] = [path, kept].map((it) => lstatSync(it, { throwIfNoEntry: false }));
  if (hasOwn && hasKept) {
    throw new KanzakiError(
      "bad-input",
      t`Both ${path} and ${kept} exist. Remove the one that you do not need, and run this again.`,
    );
  }
  const next = `${path}.kanzaki`;
  writeAtomically(next, (hasOwn ?? hasKept) ? hook + RUN_KEPT : hook, { mode: 0o755 });
  if (hasOwn) {
    renameSync(path, kept);
  }
  renameSync(next, path);
}
