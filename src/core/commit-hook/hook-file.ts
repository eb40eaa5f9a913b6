// Puts the review in a hook's file, and takes it out. Text is read as Latin-1, which gives every byte back as it was.
import { accessSync, constants, lstatSync, renameSync, statSync, unlinkSync } from "node:fs";
import { dirname, join } from "node:path";
import { t } from "@vscode/l10n";
import { KanzakiError } from "../system/error";
import { readIfPresent } from "../system/files";
import { writeUserFile } from "../storage/user-file";
import type { HooksFolder } from "./hooks-folder";
import { ManualStep } from "../system/manual-step";
import { BLOCK, BACKUP_NAME, runsReview, OLD_RUN_BACKUP, REVIEW_COMMAND, RUN_BACKUP } from "./script";

const SHEBANG = "#!/bin/sh\n";
const SHELL_SHEBANG = /^#!.*[/ ](ba|da|z|k)?sh( .*)?\r?\n/;
/** Such a script starts as shell code, and goes on in another language. */
const RESTARTS_ITSELF = /\bexec["']? .*"\$0"/;
/** Husky 5 to 8 start the script again from this line, so what stands above it would run twice. */
const HUSKY_LINE = /^\. .*\/_\/husky\.sh"?\r?\n/m;

export const hookPath = (folder: HooksFolder) => join(folder.path, "pre-commit");
export const backupPath = (folder: HooksFolder) => join(folder.path, BACKUP_NAME);

export function readHook(path: string): string | undefined {
  return readIfPresent(path)?.toString("latin1");
}

/** Whether there is no hook, or only the one that Kanzaki wrote. */
export function isOnlyOurs(text: string | undefined): boolean {
  return text === undefined || text.replace(BLOCK, "") === SHEBANG;
}

export function addToHook(folder: HooksFolder, block: string): void {
  const path = hookPath(folder);
  const text = readHook(path);
  if (text !== undefined && (BLOCK.test(text) || canExtend(folder, text))) {
    rewrite(path, extend(text, Buffer.from(block).toString("latin1")), statSync(path).mode | 0o111);
  } else if (text !== undefined && folder.husky) {
    // Husky finds its files from the script's own path.
    if (!runsReview(text)) {
      throw new ManualStep(t`${path} is not a shell script of its own. Make it run this:`, `${REVIEW_COMMAND} || exit`);
    }
  } else {
    const huskyLine = folder.husky === "sourced" ? '. "$(dirname "$0")/_/husky.sh"\n' : "";
    replace(folder, SHEBANG + huskyLine + block);
  }
}

/** Deletes the file if the review was all that it held. */
export function removeFromHook(path: string): void {
  const text = readHook(path);
  if (text === undefined || !BLOCK.test(text)) {
    return;
  }
  if (isOnlyOurs(text)) {
    unlinkSync(path);
  } else {
    rewrite(path, text.replace(BLOCK, ""));
  }
}

/** The user's earlier hook, if ours still runs it. */
export function readBackup(folder: HooksFolder): string | undefined {
  return readHook(hookPath(folder))?.includes(BACKUP_NAME) ? readHook(backupPath(folder)) : undefined;
}

function rewrite(path: string, text: string, mode?: number): void {
  const upgraded = text.replace(OLD_RUN_BACKUP, () => RUN_BACKUP);
  writeUserFile(path, Buffer.from(upgraded, "latin1"), { mode });
}

function extend(text: string, block: string): string {
  const rest = text.replace(BLOCK, "");
  if (runsReview(text)) {
    return rest;
  }
  // At the top, because a script may end in `exit` or `exec`. A block that was moved down stays there.
  const above = HUSKY_LINE.exec(rest) ?? SHELL_SHEBANG.exec(rest);
  const at = Math.max(text.search(BLOCK), above ? above.index + above[0].length : 0);
  return rest.slice(0, at) + block + rest.slice(at);
}

/** A link's target is someone else's file, and a hook that is not executable was switched off. */
function canExtend(folder: HooksFolder, text: string): boolean {
  const stats = lstatSync(hookPath(folder));
  const isOn = (stats.mode & 0o100) !== 0 || process.platform === "win32" || folder.husky === "wrapped";
  const isShell = SHELL_SHEBANG.test(text) || !(text.startsWith("#!") || text.includes("\0"));
  return stats.isFile() && isOn && isShell && !RESTARTS_ITSELF.test(text);
}

/** Renames the user's hook, to be run by ours. Ours is written first, so that a full disk leaves theirs in place. */
function replace(folder: HooksFolder, hook: string): void {
  const [path, backup] = [hookPath(folder), backupPath(folder)];
  const [hasOwn, hasBackup] = [path, backup].map((it) => lstatSync(it, { throwIfNoEntry: false }));
  if (hasOwn && hasBackup) {
    throw new KanzakiError(
      "bad-input",
      t`Both ${path} and ${backup} exist. Remove the one that you do not need, and run this again.`,
    );
  }
  if (hasOwn) {
    // Our hook will need to make a temporary folder there.
    accessSync(dirname(folder.path), constants.W_OK);
  }
  const next = `${path}.kanzaki`;
  writeUserFile(next, (hasOwn ?? hasBackup) ? hook + RUN_BACKUP : hook, { mode: 0o755 });
  if (hasOwn) {
    renameSync(path, backup);
  }
  renameSync(next, path);
}
