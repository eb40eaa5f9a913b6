import { existsSync, readdirSync } from "node:fs";
import { join, relative } from "node:path";
import type { CiService } from "../core/ci-job/install";
import { conventionFilesIn } from "../core/draft/sources/formats";
import { describeFiles } from "../core/draft/wording";
import { listOutsideSparseCheckout, listPaths } from "../core/git/list";
import { openProject, requireRepository, type Project, type Repository } from "../core/git/repository";
import { hasStagedRules } from "../core/review";
import { initRules, isStarterName, RULES_PATH, STARTERS, type StarterName } from "../core/rules";
import { KanzakiError } from "../core/system/error";
import { ManualStep } from "../core/system/manual-step";
import { printable } from "../core/text/printable";
import { ownCommand } from "./own-command";

export interface InitFlags {
  hook?: boolean;
  /** True stands for the service that the repository seems to use. */
  ci?: CiService | true;
  starter?: string;
}

export async function init({ hook, ci, starter }: InitFlags): Promise<void> {
  if (starter !== undefined && !isStarterName(starter)) {
    throw new KanzakiError(
      "bad-input",
      `There is no starter "${starter}". Use one of ${Object.keys(STARTERS).join(", ")}.`,
    );
  }
  const project = await openProject(process.cwd());
  const repository = hook ? requireRepository(project) : undefined;
  const addCiJob = ci && (await (await import("./init-ci")).prepareCiJob(requireRepository(project), ci));
  if (await hasRulesElsewhere(project, hook || ci !== undefined)) {
    console.log("Kept the existing rules");
  } else {
    await createRules(project, starter);
  }
  const isHookDone = !repository || (await tryStep(() => installHook(repository)));
  const isJobDone = !addCiJob || (await tryStep(addCiJob));
  if (isHookDone && isJobDone) {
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

/** A sparse checkout can hide the root's rules. For a hook or a CI job, rules in a subfolder are enough. */
async function hasRulesElsewhere(project: Project, inAnyFolder: boolean): Promise<boolean> {
  if (!project.repository || existsSync(join(project.root, RULES_PATH))) {
    return false;
  }
  return inAnyFolder
    ? hasStagedRules(project)
    : (await listOutsideSparseCheckout(project.repository)).some(({ path }) => path === RULES_PATH);
}

async function installHook(repository: Repository): Promise<void> {
  const { installCommitHook } = await import("../core/commit-hook/install");
  const shown = (path: string) => printable(relative(".", path));
  const { paths, toStage } = await installCommitHook(repository, ownCommand("kanzaki"));
  console.log(`Each commit is now reviewed first, by ${paths.map(shown).join(" and ")}`);
  for (const { path, isStaged } of toStage) {
    console.log(`${isStaged ? "Staged" : "Stage"} ${shown(path)}: its hooks do not run while it has unstaged edits.`);
  }
}

/** Resolves to false if the user must finish the step by hand. */
async function tryStep(step: () => Promise<void> | void): Promise<boolean> {
  try {
    await step();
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
