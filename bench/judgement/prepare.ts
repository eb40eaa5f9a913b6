import { execFileSync } from "node:child_process";
import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { nameOf, type PullRequest } from "./lists";

export const git = (cwd: string, ...args: string[]) =>
  execFileSync("git", args, { cwd, encoding: "utf8", maxBuffer: 1e9, stdio: "pipe" });

/** Makes a repository whose `base..HEAD` is the pull request. It borrows its objects from a clone, and never alters one of the user's. */
export function prepare(pullRequest: PullRequest, cache: string, clones?: string): string {
  const { repository, base, head } = pullRequest;
  const [owner, name] = repository.split("/");
  const clone = clones?.replaceAll("{owner}", owner).replaceAll("{name}", name) ?? download(pullRequest, cache);
  const objects = git(".", "-C", clone, "rev-parse", "--path-format=absolute", "--git-path", "objects");

  const folder = join(cache, "pull-requests", owner, nameOf(pullRequest));
  mkdirSync(folder, { recursive: true });
  git(folder, "init", "--quiet");
  writeFileSync(join(folder, ".git/objects/info/alternates"), objects);
  git(folder, "checkout", "--quiet", "--force", "--detach", head);
  git(folder, "update-ref", "refs/tags/base", base);
  return folder;
}

/** Asks for the commits by their ids, since a pull request's branch may have moved on or gone. */
function download({ repository, base, head }: PullRequest, cache: string): string {
  const clone = join(cache, "clones", `${repository}.git`);
  mkdirSync(clone, { recursive: true });
  git(clone, "init", "--quiet", "--bare");
  const kept = git(clone, "for-each-ref", "--format=%(objectname)");
  const missing = [base, head].filter((id) => !kept.includes(id));
  if (missing.length > 0) {
    const refs = missing.map((id) => `${id}:refs/kept/${id}`);
    git(clone, "fetch", "--quiet", "--no-tags", `https://github.com/${repository}.git`, ...refs);
  }
  return clone;
}
