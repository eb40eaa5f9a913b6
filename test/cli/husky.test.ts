import assert from "node:assert/strict";
import { chmodSync, existsSync, mkdirSync, symlinkSync } from "node:fs";
import { KANZAKI, kanzaki, run } from "../support/cli";
import { Repo } from "../support/repo";

describe("kanzaki init --hook, in husky's layout", () => {
  it("extends the user's script, and not the generated one that calls it", async () => {
    const generated = '#!/bin/sh\nexec sh -e "$(dirname "$0")/../pre-commit"\n';
    const repo = Repo.with("- [ ] @forbid(/BAD/) Nothing bad\n", { ".husky/pre-commit": "touch ran\n" });
    repo.write({ ".husky/_/h": "", ".husky/_/pre-commit": generated }).git("config", "core.hooksPath", ".husky/_");
    chmodSync(repo.path(".husky/_/pre-commit"), 0o755);
    mkdirSync(repo.path("node_modules/.bin"), { recursive: true });
    symlinkSync(KANZAKI, repo.path("node_modules/.bin/kanzaki"));
    const commit = (text: string) => run(repo.stage({ "a.js": text }), ["git", "commit", "--message", "Try"]);

    await kanzaki(repo, ["init", "--hook"]);
    assert.equal(repo.read(".husky/_/pre-commit"), generated);
    assert.match((await commit("BAD\n")).stderr, /a\.js:1 +error/);
    assert.equal((await commit("fine\n")).code, 0);
    assert.ok(existsSync(repo.path("ran")));
  });
});
