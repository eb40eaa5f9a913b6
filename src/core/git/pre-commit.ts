import { chmodSync, existsSync, lstatSync, renameSync } from "node:fs";
import { basename, dirname, join, resolve } from "node:path";
import { t } from "@vscode/l10n";
import { KanzakiError } from "../system/error";
import { isOutside, pathFrom, readIfPresent, realPath } from "../system/files";
import { writeAtomically } from "../system/write";
import type { Repository } from "./repository";
import { runGit } from "./run";

const BLOCK = /# kanzaki: start\r?\n[^]*?# kanzaki: end\r?\n/;
const SHELL_SHEBANG = /^#!.*\b(ba|da|z|k)?sh\b.*\n/;
const KEPT_NAME = "pre-commit.before-kanzaki";

/**
 * Makes `git commit` run a review, keeping any hook that is there. `command` starts this copy of Kanzaki.
 * Returns the hook's path.
 */
export async function installPreCommit(repository: Repository, command: string[]): Promise<string> {
  const path = join(await hooksFolder(repository), "pre-commit");
  const fromRoot = pathFrom(repository.root, path);
  const isShared = !isOutside(fromRoot) && isOutside(pathFrom(realPath(repository.commonDir), path));
  const block = reviewBlock(isShared ? undefined : command);

  // Latin-1 gives every byte back as it was.
  const text = readIfPresent(path)?.toString("latin1");
  const ours = Buffer.from(block).toString("latin1");
  let hook = `#!/bin/sh\n${ours}`;
  if (text !== undefined && BLOCK.test(text)) {
    hook = text.replace(BLOCK, () => ours);
  } else if (text !== undefined && canExtend(path, text)) {
    // At the top, because a script may end in `exit` or `exec`.
    const shebang = SHELL_SHEBANG.exec(text)?.[0] ?? "";
    hook = shebang + ours + text.slice(shebang.length);
  } else if (text !== undefined) {
    setAside(path);
    hook += `kept="$(dirname "$0")/${KEPT_NAME}"\n[ ! -x "$kept" ] || exec "$kept" "$@"\n`;
  }
  writeAtomically(path, Buffer.from(hook, "latin1"));
  chmodSync(path, lstatSync(path).mode | 0o111);
  return path;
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

/** A link's target is someone else's file, and a hook that is not executable was switched off. Husky's need no mode. */
function canExtend(path: string, text: string): boolean {
  const stats = lstatSync(path);
  const isOn = (stats.mode & 0o100) !== 0 || process.platform === "win32" || existsSync(join(dirname(path), "_", "h"));
  return stats.isFile() && isOn && (SHELL_SHEBANG.test(text) || !(text.startsWith("#!") || text.includes("\0")));
}

function setAside(path: string): void {
  const kept = join(dirname(path), KEPT_NAME);
  if (existsSync(kept)) {
    throw new KanzakiError(
      "bad-input",
      t`Both ${path} and ${kept} exist. Remove the one that you do not need, and run this again.`,
    );
  }
  renameSync(path, kept);
}
