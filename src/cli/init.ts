import { join, relative } from "node:path";
import { openProject, requireRepository } from "../core/git/repository";
import { initRules, isStarterName, STARTERS } from "../core/rules";
import { KanzakiError } from "../core/system/error";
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
  for (const { path, created } of initRules(project.root, starter)) {
    console.log(`${created ? "Created" : "Kept the existing"} ${relative(".", join(project.root, path))}`);
  }
  if (repository) {
    const { installPreCommit } = await import("../core/git/pre-commit");
    const { paths, manager } = await installPreCommit(repository, ownCommand("kanzaki"));
    console.log(`Each commit is now reviewed first, by ${paths.map((it) => relative(".", it)).join(" and ")}`);
    if (manager) {
      console.log(`That lasts until ${manager} next writes the hook. Add the command kanzaki check to its settings.`);
    }
  }
  console.log("Edit the rules, stage a change, and run kanzaki check.");
}
