import assert from "node:assert/strict";
import { readdirSync, renameSync, rmSync, statSync, writeFileSync } from "node:fs";
import type { ModelServer } from "../../support/model-server";
import { Repo } from "../../support/repo";
import {
  configure,
  expectProblems,
  expectRow,
  gitRepository,
  hold,
  open,
  reviewStaged,
  run,
  services,
  useKanzaki,
} from "../support/kanzaki";
import { checkInTerminal } from "../support/terminal";

const RULES = "- [ ] @file No `alpha`\n";
const FOUND = ["a.txt:1 Error No `alpha`"];

/** Or it would fill the log with its own failures. */
const closeInSourceControl = async (repo: Repo) => run("git.close", (await gitRepository(repo)).rootUri);

describe("a review in the editor, when things break", () => {
  let model: ModelServer;
  useKanzaki((it) => (model = it));

  it("says that its thread died, and works again at the next try", async () => {
    const repo = await open(Repo.with(RULES).stage({ "a.txt": "alpha\n" }));
    const verdicts = hold(model, "verdicts");

    const reviewing = reviewStaged(repo);
    await verdicts.reached();
    await ((await services()).thread as any).current.worker.terminate();
    await reviewing;
    await expectRow(/^Not reviewed.*\nShow Log\nReview Again\n.*background thread stopped/);

    verdicts.release();
    await reviewStaged(repo);
    await expectProblems(repo, FOUND);
  });

  it("stops saying that it passed while it cannot tell", async () => {
    const repo = await open(Repo.with(RULES).stage({ "a.txt": "fine\n" }));
    await reviewStaged(repo);
    await expectRow(/^Passed/);

    await configure("kanzaki.baseUrl", "not an address");
    await expectRow(/^Out of date/);

    await configure("kanzaki.baseUrl", undefined);
    await expectRow(/^Passed/);
  });

  it("offers a new repository once the old one is gone", async () => {
    const repo = await open(Repo.with(RULES).stage({ "a.txt": "fine\n" }));
    await reviewStaged(repo);
    await closeInSourceControl(repo);
    renameSync(repo.path(".git"), repo.path("gone"));

    await reviewStaged(repo);

    await expectRow(/^Not reviewed.*\nInitialize Repository/);
    assert.equal((await services()).repositories.repositoryAt(repo.root), undefined);
  });

  it("names a damaged index and a deleted folder, and passes neither", async () => {
    const repo = await open(Repo.with(RULES).stage({ "a.txt": "fine\n" }));
    await reviewStaged(repo);
    await closeInSourceControl(repo);

    repo.write({ ".git/index": "junk" });
    await expectRow(/^Out of date/);
    await reviewStaged(repo);
    await expectRow(/^Not reviewed[^]*index file smaller[^]*Run git status/);

    rmSync(repo.root, { recursive: true, maxRetries: 5 });
    await reviewStaged(repo);
    await expectRow(/^Not reviewed[^]*no longer exists. Restore it/);
  });

  it("agrees with a command line that runs meanwhile, and survives damage to all that they stored", async () => {
    const repo = await open(Repo.with(RULES).stage({ "a.txt": "alpha\n" }));
    await Promise.all([checkInTerminal(repo, model), reviewStaged(repo)]);
    await expectProblems(repo, FOUND);

    const stored = readdirSync(repo.path(".git/kanzaki"), { recursive: true }).map((it) =>
      repo.path(`.git/kanzaki/${it}`),
    );
    stored.filter((path) => statSync(path).isFile()).forEach((path) => writeFileSync(path, '{"version":1,'));
    model.requests = [];
    await reviewStaged(repo);

    await expectRow(/^Failed: 1 error \|/);
    assert.equal(model.asked("verdicts").length, 1);
  });
});
