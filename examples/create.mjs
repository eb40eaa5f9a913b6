import { execFileSync } from "node:child_process";
import { cpSync, rmSync } from "node:fs";

/** Makes `folder` a repository of the shop, with its refund feature staged. */
export function createExample(folder) {
  const settings = ["user.name=Example", "user.email=example@example.com", "commit.gpgSign=false", "core.hooksPath="];
  const git = (...args) => execFileSync("git", [...settings.flatMap((it) => ["-c", it]), ...args], { cwd: folder });
  const copy = (side) => cpSync(new URL(`shop/${side}`, import.meta.url), folder, { recursive: true });

  rmSync(folder, { recursive: true, force: true });
  copy("before");
  git("init", "--quiet", "--initial-branch=main");
  git("add", "--all", "--force");
  git("commit", "--quiet", "--message", "Look up orders");
  copy("after");
  git("add", "--all");
}
