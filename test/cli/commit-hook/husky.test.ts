import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { kanzaki } from "../../support/cli";
import type { Repo } from "../../support/repo";
import { needsUnix } from "../../support/unix";
import { assertBothRun, commit, hooked, OLD_BLOCK, project, writeScripts } from "./commits";

const GENERATED = '#!/bin/sh\nexec sh -e "$(dirname "$0")/../pre-commit"\n';

function installHusky9(repo: Repo): Repo {
  writeScripts(repo, { ".husky/_/h": "", ".husky/_/pre-commit": GENERATED }).git(
    "config",
    "core.hooksPath",
    ".husky/_",
  );
  return repo;
}

describe("kanzaki init --hook, in husky's layout", () => {
  before(function () {
    needsUnix(this, "links");
  });

  it("extends the user's script, and not the generated one that calls it", async () => {
    const repo = await hooked(installHusky9(project({ ".husky/pre-commit": "touch ran\n" })));
    assert.equal(repo.read(".husky/_/pre-commit"), GENERATED);
    await assertBothRun(repo);
  });

  it("outlasts husky's first install", async () => {
    await assertBothRun(installHusky9(await hooked(project({ ".husky/pre-commit": "touch ran\n" }))));
  });

  it("reviews once under husky 5 to 8, which start the script again", async () => {
    const repo = writeScripts(project(), {
      ".husky/_/husky.sh": '[ -n "$again" ] || { again=1 sh -e "$0"; exit; }\n',
      ".husky/pre-commit": `#!/bin/sh\n${OLD_BLOCK}. "$(dirname -- "$0")/_/husky.sh"\ntouch ran\n`,
    });
    repo.git("config", "core.hooksPath", ".husky");
    const { output } = await commit(await hooked(repo), { "a.js": "fine\n" });
    assert.equal(output.match(/Passed/g)?.length, 1);
    assert.ok(existsSync(repo.path("ran")));
  });

  it("adds nothing to a script that runs the review already", async () => {
    const repo = await hooked(installHusky9(project({ ".husky/pre-commit": "kanzaki check\n" })));
    assert.equal(repo.read(".husky/pre-commit"), "kanzaki check\n");
  });

  it("refuses in a worktree where husky is not installed, since git runs no hook there", async () => {
    const repo = project({ ".husky/pre-commit": "touch ran\n" });
    repo.git("config", "core.hooksPath", ".husky/_");
    const { code, stderr } = await kanzaki(repo, ["init", "--hook"]);
    assert.equal(code, 1);
    assert.match(stderr, /until husky is installed/);
  });
});
