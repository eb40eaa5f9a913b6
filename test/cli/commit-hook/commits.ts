import assert from "node:assert/strict";
import { chmodSync, existsSync, mkdirSync, rmSync, symlinkSync } from "node:fs";
import { KANZAKI, kanzaki, run } from "../../support/cli";
import { Repo, type Files } from "../../support/repo";

export const RULES = "- [ ] @forbid(/BAD/) Nothing bad\n";
export const HOOK = ".git/hooks/pre-commit";

/** As version 0.1.0 wrote them. */
export const OLD_BLOCK = `# kanzaki: start
if [ -d .kanzaki ]; then
  if [ -f 'node_modules/.bin/kanzaki' ]; then
    'node_modules/.bin/kanzaki' check || exit
  else
    kanzaki check || exit
  fi
fi
# kanzaki: end
`;
export const OLD_WRAPPER = `#!/bin/sh
${OLD_BLOCK}kept="$(dirname "$0")/pre-commit.before-kanzaki"
[ ! -x "$kept" ] || exec "$kept" "$@"
`;

/** With rules, and with Kanzaki among its packages. */
export function project(files: Files = {}): Repo {
  const repo = Repo.with(RULES, files);
  mkdirSync(repo.path("node_modules/.bin"), { recursive: true });
  symlinkSync(KANZAKI, repo.path("node_modules/.bin/kanzaki"));
  return repo;
}

export function writeScripts(repo: Repo, scripts: Record<string, string>): Repo {
  repo.write(scripts);
  Object.keys(scripts).forEach((path) => chmodSync(repo.path(path), 0o755));
  return repo;
}

export async function hooked(repo: Repo): Promise<Repo> {
  const { code, stderr } = await kanzaki(repo, ["init", "--hook"]);
  assert.equal(code, 0, stderr);
  return repo;
}

export async function commit(repo: Repo, files: Files, env = {}) {
  const { code, stdout, stderr } = await run(repo.stage(files), ["git", "commit", "--message", "Try"], { env });
  return { code, output: stdout + stderr };
}

/** One review stops a bad commit. A good one goes through, and the user's hook writes the file `ran`. */
export async function assertBothRun(repo: Repo, env = {}): Promise<void> {
  const bad = await commit(repo, { "a.js": "BAD\n" }, env);
  assert.deepEqual([bad.code, bad.output.match(/a\.js:1/g)?.length], [1, 1], bad.output);
  rmSync(repo.path("ran"), { force: true });
  const good = await commit(repo, { "a.js": "fine\n" }, env);
  assert.equal(good.code, 0, good.output);
  assert.ok(existsSync(repo.path("ran")), good.output);
}
