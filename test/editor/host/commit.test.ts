import assert from "node:assert/strict";
import { chmodSync } from "node:fs";
import * as vscode from "vscode";
import { Fault, type ModelServer } from "../../support/model-server";
import { Repo } from "../../support/repo";
import { expectRow, gitRepository, hold, open, reviewStaged, run, services, useKanzaki } from "../support/kanzaki";
import { needsUnix } from "../../support/unix";

describe("Review Staged and Commit", () => {
  let model: ModelServer;
  let repo: Repo;
  let inputBox: { value: string };
  useKanzaki((it) => (model = it));

  const reviewAndCommit = () => run("kanzaki.reviewAndCommit", vscode.Uri.file(repo.root));
  const lastSubject = () => repo.git("log", "-1", "--format=%s").trim();

  beforeEach(async () => {
    repo = Repo.with("- [ ] @file No `alpha`\n");
    repo.git("config", "user.name", "Test");
    repo.git("config", "user.email", "test@example.com");
    ({ inputBox } = await gitRepository(await open(repo)));
    inputBox.value = "Reviewed";
  });

  it("commits what was staged, and nothing else, after a pass", async () => {
    repo.stage({ "a.txt": "fine\n" }).write({ "a.txt": "alpha\n", "b.txt": "alpha\n" });

    await reviewAndCommit();

    assert.equal(lastSubject(), "Reviewed");
    assert.equal(repo.git("show", "--format=", "--name-only"), "a.txt\n");
    assert.equal(repo.git("show", "HEAD:a.txt"), "fine\n");
  });

  it("commits nothing after a failed or an incomplete review, and keeps the message", async () => {
    repo.stage({ "a.txt": "alpha\n" });
    await reviewAndCommit();
    await expectRow(/^Failed/);

    repo.stage({ "a.txt": "fine\n" });
    model.script = () => Fault.status(401);
    await reviewAndCommit();
    await expectRow(/^Incomplete/);

    assert.deepEqual([lastSubject(), inputBox.value], ["Change", "Reviewed"]);
  });

  it("commits a dismissal with its finding, and stops passing while the dismissal is unstaged", async () => {
    await reviewStaged(repo.stage({ "a.txt": "alpha\n" }));
    await run(
      "kanzaki.dismiss",
      { root: repo.root, finding: (await services()).results.all()[0].findings[0] },
      "Meant",
    );
    await expectRow(/^Passed/);

    repo.git("reset", "--quiet", "--", ".kanzaki");
    await expectRow(/^Failed: 1 file not staged/);
    await reviewAndCommit();
    assert.equal(lastSubject(), "Change");

    await run("kanzaki.stageAndCommit", { root: repo.root });
    assert.match(
      repo.git("show", "--format=%s", "--name-only"),
      /^Reviewed\n\n\.kanzaki\/dismissals\/\w+\.json\na\.txt\n$/,
    );
  });

  it("commits nothing when more is staged during the review", async () => {
    repo.stage({ "a.txt": "fine\n" });
    const verdicts = hold(model, "verdicts");

    const committing = reviewAndCommit();
    await verdicts.reached();
    repo.stage({ "b.txt": "alpha\n" });
    verdicts.release();
    await committing;

    assert.equal(lastSubject(), "Change");
    await expectRow(/^Out of date/);
  });

  it("uses the message that it was given, though the box is emptied during the review", async () => {
    repo.stage({ "a.txt": "fine\n" });
    model.on("verdicts", (answer) => ((inputBox.value = ""), answer));

    await reviewAndCommit();

    assert.equal(lastSubject(), "Reviewed");
  });

  it("does not go round the user's hooks", async function () {
    needsUnix(this, "sh");
    repo.stage({ "a.txt": "fine\n" }).write({ ".git/hooks/pre-commit": "#!/bin/sh\nexit 1\n" });
    chmodSync(repo.path(".git/hooks/pre-commit"), 0o755);

    await reviewAndCommit();

    await expectRow(/^Passed/);
    assert.equal(lastSubject(), "Change");
  });
});
