// Run by `npm version`, before it commits. Claude Code updates the plugin only when the plugin's own version changes.
import { execFileSync } from "node:child_process";
import { readFileSync, writeFileSync } from "node:fs";

const { npm_old_version: before, npm_new_version: after } = process.env;
const mention = new RegExp(`("version": "|kanzaki-review-|>@v|download/v)${before.replaceAll(".", "\\.")}\\b`, "g");
const git = (...args) => execFileSync("git", args, { encoding: "utf8" });

const paths = git("ls-files", "README*.md", "docs/*.md", "examples/*.yml", "plugin/*.json").trim().split("\n");
for (const path of paths) {
  writeFileSync(path, readFileSync(path, "utf8").replace(mention, `$1${after}`));
}
git("add", ...paths);
