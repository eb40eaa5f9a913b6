import { existsSync } from "node:fs";
import { join, relative } from "node:path";
import { ManualStep } from "../core/commit-hook/manual-step";
import { listOutsideSparseCheckout } from "../core/git/list";
import { openProject, requireRepository, type Project, type Repository } from "../core/git/repository";
import { hasStagedRules } from "../core/review";
import { initRules, isStarterName, RULES_PATH, STARTERS } from "../core/rules";
import { KanzakiError } from "../core/system/error";
import { printable } from "../core/text/printable";
import { ownCommand } from "./own-command";

export interface InitFlags {
  hook?: boolean;
  starter: string;
}

export async function init({ hook, starter }: InitFlags): Promise<void> {
  if (!isStarterName(starter)) {
    throw new KanzakiError(
      "bad-input",
      `There is no starter "${starter}". Use one of ${Object.keys(STARTERS).join(", ")}.`,
    );
  }
  const project = await openProject(process.cwd());
  const repository = hook ? requireRepository(project) : undefined;
  if (await hasRulesElsewhere(project, hook)) {
    console.log("Kept the existing rules");
  } else {
    for (const { path, created } of initRules(project.root, starter)) {
      console.log(`${created ? "Created" : "Kept the existing"} ${relative(".", join(project.root, path))}`);
    }
  }
  if (!repository || (await installHook(repository))) {
    console.log("Edit the rules, stage a change, and run kanzaki check.");
  }
}

/** A sparse checkout can hide the root's rules. With --hook, rules in a subfolder are enough. */
async function hasRulesElsewhere(project: Project, hook = false): Promise<boolean> {
  if (!project.repository || existsSync(join(project.root, RULES_PATH))) {
    return false;
  }
  return hook
    ? hasStagedRules(project)
    : (await listOutsideSparseCheckout(project.repository)).some(({ path }) => path === RULES_PATH);
}

/** Resolves to whether the hook was installed. */
async function installHook(repository: Repository): Promise<boolean> {
  const { installCommitHook } = await import("../core/commit-hook/install");
  const shown = (path: string) => printable(relative(".", path));
  try {
    const { paths, toStage } = await installCommitHook(repository, ownCommand("kanzaki"));
    console.log(`Each commit is now reviewed first, by ${paths.map(shown).join(" and ")}`);
    for (const { path, isStaged } of toStage) {
      console.log(`${isStaged ? "Staged" : "Stage"} ${shown(path)}: its hooks do not run while it has unstaged edits.`);
    }
    return true;
  } catch (error) {
    if (!(error instanceof ManualStep)) {
      throw error;
    }
    // The lines are to be copied, so they get no prefix.
    console.error(`error: ${printable(error.message)}\n\n${error.lines.split("\n").map(printable).join("\n")}`);
    process.exitCode = 1;
    return false;
  }
}
