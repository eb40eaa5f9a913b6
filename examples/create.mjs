import { execFileSync } from "node:child_process";
import { cp, rm } from "node:fs/promises";

/** Makes `folder` a repository of the shop, with its refund feature staged. */
export async function createExample(folder) {
  const settings = ["user.name=Example", "user.email=example@example.com", "commit.gpgSign=false", "core.hooksPath="];
  const git = (...args) => execFileSync("git", [...settings.flatMap((it) => ["-c", it]), ...args], { cwd: folder });
  const copy = (side) => cp(new URL(`shop/${side}`, import.meta.url), folder, { recursive: true });

  await rm(folder, { recursive: true, force: true });
  await copy("before");
  git("init", "--quiet", "--initial-branch=main");
  git("add", "--all", "--force");
  git("commit", "--quiet", "--message", "Look up orders");
  await copy("after");
  git("add", "--all");
}
