import { existsSync, readdirSync } from "node:fs";
import { join, relative } from "node:path";
import { ManualStep } from "../core/commit-hook/manual-step";
import { conventionFilesIn } from "../core/draft/sources/formats";
import { describeFiles } from "../core/draft/wording";
import { listOutsideSparseCheckout, listPaths } from "../core/git/list";
import { openProject, requireRepository, type Project, type Repository } from "../core/git/repository";
import { hasStagedRules } from "../core/review";
import { initRules, isStarterName, RULES_PATH, STARTERS, type StarterName } from "../core/rules";
import { KanzakiError } from "../core/system/error";
import { printable } from "../core/text/printable";
import { ownCommand } from "./own-command";

export interface InitFlags {
  hook?: boolean;
  starter?: string;
}

export async function init({ hook, starter }: InitFlags): Promise<void> {
  if (starter !== undefined && !isStarterName(starter)) {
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
    await createRules(project, starter);
  }
  if (!repository || (await installHook(repository))) {
    console.log("Edit the rules, stage a change, and run kanzaki check.");
  }
}

/** In a terminal, with a model and no starter asked for, the project's own conventions are offered first. */
async function createRules({ root, repository }: Project, starter: StarterName | undefined): Promise<void> {
  const paths = repository ? await listPaths(repository, "both") : listNearTop(root);
  const isNew = repository !== undefined && !existsSync(join(root, RULES_PATH));
  const conventions = isNew ? conventionFilesIn(paths).map(({ path }) => path) : [];
  const mayAsk = conventions.length > 0 && starter === undefined && process.stdin.isTTY && process.stdout.isTTY;
  if (mayAsk && (await (await import("./init-draft")).offerToDraft(conventions))) {
    return;
  }
  for (const { path, created } of initRules(root, starter ?? "code", paths)) {
    console.log(`${created ? "Created" : "Kept the existing"} ${relative(".", join(root, path))}`);
  }
  if (conventions.length > 0) {
    console.log(
      `To add rules from ${printable(describeFiles(conventions))}, run kanzaki learn --draft. It needs a model.`,
    );
  }
}

/** With no git to say what is ignored, two levels are enough to tell the languages. */
function listNearTop(root: string): string[] {
  const folders = readdirSync(root, { withFileTypes: true }).filter((entry) => entry.isDirectory());
  return [".", ...folders.map(({ name }) => name)].flatMap((folder) => {
    try {
      return readdirSync(join(root, folder)).map((name) => `${folder}/${name}`);
    } catch {
      return [];
    }
  });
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
