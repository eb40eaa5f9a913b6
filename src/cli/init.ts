import { join, relative } from "node:path";
import { installPreCommit } from "../core/git/pre-commit";
import { openProject, requireRepository } from "../core/git/repository";
import { initRules } from "../core/rules/init";
import { ownCommand } from "./own-command";

export async function init({ hook }: { hook?: boolean }): Promise<void> {
  const project = await openProject(process.cwd());
  const repository = hook ? requireRepository(project) : undefined;
  for (const { path, created } of initRules(project.root)) {
    console.log(`${created ? "Created" : "Kept the existing"} ${relative(".", join(project.root, path))}`);
  }
  if (repository) {
    const path = await installPreCommit(repository, ownCommand("kanzaki"));
    console.log(`Each commit is now reviewed first, by ${relative(".", path)}`);
  }
  console.log("Edit the rules, stage a change, and run kanzaki check.");
}
