import { execFileSync } from "node:child_process";
import { copyFileSync, mkdirSync } from "node:fs";
import { dirname, join } from "node:path";
import { pathToFileURL } from "node:url";
import { fileWith, RULES } from "../support/forges/every-forge";
import { repoWithFeature } from "../support/forges/test-forge";
import { Repo, tempFolder } from "../support/repo";

export const PROJECT = join(__dirname, "../..");
export const RELEASE = { name: "kanzaki-review", version: "1.0.0", repository: "acme/kanzaki" };

/** The tracked files alone, as a runner downloads them. */
export function copyOfSource(): string {
  const folder = tempFolder();
  for (const path of execFileSync("git", ["ls-files"], { cwd: PROJECT, encoding: "utf8" }).trim().split("\n")) {
    mkdirSync(dirname(join(folder, path)), { recursive: true });
    copyFileSync(join(PROJECT, path), join(folder, path));
  }
  return folder;
}

/** A change that breaks a rule and deletes it. If npm ever runs in the checkout, it leaves the file `ran`. */
export function repoWithRequest(ran: string): Repo {
  const scripts = Object.fromEntries(["preinstall", "prepare", "build"].map((name) => [name, `touch ${ran}`]));
  const change = {
    "a.js": fileWith({ 3: "alpha();", 15: "debugger;" }),
    ".kanzaki/rules.md": "- [ ] No `beta`\n",
    "package.json": JSON.stringify({ scripts }),
    ".npmrc": `prefix=${ran}\n`,
  };
  return repoWithFeature(RULES, { "a.js": fileWith({}) }, change);
}

/** A job's checkout: one commit, in a new folder each time. */
export function checkOut({ root }: Repo, branch: string): Repo {
  const clone = new Repo();
  clone.git("clone", "--quiet", "--depth=1", `--branch=${branch}`, pathToFileURL(root).href, ".");
  return clone;
}
