// Makes `git commit` run a review, from a place that the project's hook manager will not overwrite.
import { renameSync } from "node:fs";
import { t } from "@vscode/l10n";
import { listIndex, listOutsideSparseCheckout, literal } from "../git/list";
import type { Repository } from "../git/repository";
import { blobOnDisk, stage } from "../git/staging";
import { statePath } from "../git/state";
import { withLock } from "../storage/lock";
import { writeUserFile } from "../storage/user-file";
import { KanzakiError } from "../system/error";
import { isOutside, pathFrom, realPath } from "../system/files";
import { addToHook, hookPath, isOnlyOurs, backupPath, readHook, readBackup, removeFromHook } from "./hook-file";
import { hooksFolders, type HooksFolder } from "./hooks-folder";
import { findSettings, planEdit, settingsNotFound, type SettingsEdit } from "./manager-settings";
import { GENERATED, MANAGERS, type Manager } from "./managers";
import { ManualStep } from "../system/manual-step";
import { BLOCK, runsReview, REVIEW_COMMAND, reviewBlock } from "./script";

export interface InstalledHook {
  /** The files that now run the review. */
  paths: string[];
  /** Settings that their manager runs only once they are staged, and whether they are. */
  toStage: { path: string; isStaged: boolean }[];
}

/** Keeps any hook that is there. `command` starts this copy of Kanzaki. */
export async function installCommitHook(repository: Repository, command: string[]): Promise<InstalledHook> {
  const folders = await hooksFolders(repository);
  await refuseIfUnreachable(repository, folders[0]);

  // Without the lock, a second install could rename our new hook over the user's earlier one.
  return withLock(statePath(repository, "hook"), async () => {
    const [folder] = folders;
    const owner = findOwner(folder);
    const edits = planEdits(repository, folder, owner);
    const isLeftToOwner = owner !== undefined && !owner.copiesSettings;

    if (isLeftToOwner) {
      // Otherwise the review would run twice. Both pre-commit and prek go on running the hook that they replaced.
      [hookPath(folder), `${hookPath(folder)}.legacy`].forEach(removeFromHook);
    }
    const extended = isLeftToOwner ? [] : folders;
    extended.forEach((it) => addToHook(it, blockFor(repository, it, command, edits)));

    const toStage = await Promise.all(edits.map((edit) => save(repository, edit)));
    return { paths: [...extended.map(hookPath), ...edits.map(({ path }) => path)], toStage: toStage.flat() };
  });
}

async function refuseIfUnreachable(repository: Repository, folder: HooksFolder): Promise<void> {
  const hook = pathFrom(repository.root, hookPath(folder));
  if ((await listOutsideSparseCheckout(repository)).some(({ path }) => path === hook)) {
    const advice = `git sparse-checkout add ${pathFrom(repository.root, folder.path)}`;
    throw new KanzakiError("bad-input", t`The sparse checkout leaves out ${hook}. Run ${advice}, and try again.`);
  }
  if (folder.needsHuskyInstall) {
    throw new KanzakiError("bad-input", t`Git runs no hooks here until husky is installed. Install it, and try again.`);
  }
}

/** The manager that wrote the hook. If version 0.1.0 renamed that hook, it gets its name back. */
function findOwner(folder: HooksFolder): Manager | undefined {
  const ownerOf = (text = "") =>
    folder.husky ? undefined : MANAGERS.find(({ hookPattern }) => hookPattern.test(text));
  if (ownerOf(readBackup(folder))) {
    renameSync(backupPath(folder), hookPath(folder));
  }
  return ownerOf(readHook(hookPath(folder)));
}

/** The settings of the manager that wrote the hook. If none did, those of each that may overwrite it later. */
function planEdits(repository: Repository, folder: HooksFolder, owner: Manager | undefined): SettingsEdit[] {
  const { root, commonDir } = repository;
  const hook = readHook(hookPath(folder))?.replace(BLOCK, "") ?? "";
  if (owner) {
    const path = findSettings(root, owner, hook);
    if (path === undefined && !runsReview(hook)) {
      throw settingsNotFound(owner);
    }
    return path === undefined ? [] : [planEdit(root, owner, path)];
  }
  if (GENERATED.test(hook) && !runsReview(hook)) {
    throw new ManualStep(
      t`Another tool writes ${hookPath(folder)}, so the review was not added. Add this command to that tool's settings:`,
      REVIEW_COMMAND,
    );
  }

  const isGlobal = [root, realPath(commonDir)].every((base) => isOutside(pathFrom(base, folder.path)));
  const edits = (folder.husky || isGlobal ? [] : MANAGERS).flatMap((manager) => {
    const path = findSettings(root, manager);
    return path === undefined ? [] : planEdit(root, manager, path);
  });
  return edits.filter((edit) => edits.find(({ path }) => path === edit.path) === edit);
}

function blockFor(repository: Repository, folder: HooksFolder, command: string[], edits: SettingsEdit[]): string {
  const text = readHook(hookPath(folder));
  const path = BLOCK.test(text ?? "") ? realPath(hookPath(folder)) : hookPath(folder);
  // A hook that others check out must hold no path of this machine.
  const isShared =
    !isOutside(pathFrom(repository.root, path)) && isOutside(pathFrom(realPath(repository.commonDir), path));
  const comments = isOnlyOurs(text) && !folder.husky ? edits.map(({ manager }) => manager.overwriteComment ?? "") : [];
  return reviewBlock(isShared ? undefined : command, comments.join(""));
}

/** Stages the file too if its manager needs that, unless the user's own edits would be staged with it. */
async function save(repository: Repository, { manager, path, text }: SettingsEdit): Promise<InstalledHook["toStage"]> {
  if (text === undefined) {
    return [];
  }
  const name = pathFrom(repository.root, path);
  const [entry] = manager.needsStaging ? await listIndex(repository, literal(name)) : [];
  const isStaged = entry !== undefined && entry.after === (await blobOnDisk(repository, name));
  writeUserFile(path, text);
  if (isStaged) {
    await stage(repository, [name]);
  }
  return entry ? [{ path, isStaged }] : [];
}
