import { join, relative } from "node:path";
import { openProject } from "../core/git/repository";
import { initRules } from "../core/rules/init";

export async function init(): Promise<void> {
  const { root } = await openProject(process.cwd());
  for (const { path, created } of initRules(root)) {
    console.log(`${created ? "Created" : "Kept the existing"} ${relative(".", join(root, path))}`);
  }
  console.log("Edit the rules, stage a change, and run kanzaki check.");
}
