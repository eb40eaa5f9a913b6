import assert from "node:assert/strict";
import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { parse } from "yaml";
import manifest from "../../package.json";
import { findCiService, installCiJob } from "../../src/core/ci-job/install";
import { githubWorkflow, gitlabJob, nameOnGitHub, PLACEHOLDER } from "../../src/core/ci-job/templates";
import { openProject, requireRepository } from "../../src/core/git/repository";
import { ManualStep } from "../../src/core/system/manual-step";
import { kanzaki } from "../support/cli";
import { Repo, type Files } from "../support/repo";

const UNPUBLISHED = { name: manifest.name, version: manifest.version };
const RELEASE = { ...UNPUBLISHED, repository: "https://github.com/acme/kanzaki" };
const WORKFLOW = ".github/workflows/kanzaki.yml";
const PIPELINE = ".gitlab-ci.yml";
const TEST_JOB = 'test:\n  rules: [{ if: $CI_PIPELINE_SOURCE == "merge_request_event" }]\n  script: make\n';

describe("kanzaki init --ci", () => {
  it("writes the rules and the workflow, and keeps an edited one", async () => {
    const repo = Repo.empty();
    const { code, stdout } = await kanzaki(repo, ["init", "--ci", "github"]);
    assert.deepEqual([code, existsSync(repo.path(".kanzaki/rules.md"))], [0, true]);
    assert.match(stdout, /Added the review job[^]*secret KANZAKI_API_KEY/);
    assert.equal(parse(repo.read(WORKFLOW)).on, "pull_request");

    repo.write({ [WORKFLOW]: "mine\n" });
    assert.match((await kanzaki(repo, ["init", "--ci"])).stdout, /Kept the existing review job/);
    assert.equal(repo.read(WORKFLOW), "mine\n");
  });

  it("writes nothing when it cannot tell the service", async () => {
    const repo = Repo.empty();
    const { code, stderr } = await kanzaki(repo, ["init", "--ci"]);
    assert.deepEqual([code, repo.git("status", "--porcelain")], [1, ""]);
    assert.match(stderr, /--ci github or --ci gitlab/);
  });

  it("prints the job where it would be the only one that a merge waits for", async () => {
    const pipeline = "test: # not for a merge_request\n  script: make\n";
    const repo = Repo.empty().write({ [PIPELINE]: pipeline });
    const { code, stderr } = await kanzaki(repo, ["init", "--ci"]);
    assert.deepEqual([code, repo.read(PIPELINE)], [1, pipeline]);
    assert.deepEqual(Object.keys(parse(stderr.split("\n\n")[1])), ["kanzaki"]);
  });

  it("knows the service by the origin's host, and then by the files", async () => {
    const serviceOf = async (origin: string, files: Files) => {
      const repo = Repo.empty().write(files);
      repo.git("remote", "add", "origin", origin);
      return findCiService(requireRepository(await openProject(repo.root)));
    };
    assert.equal(await serviceOf("git@gitlab.example.com:github/a.git", { [WORKFLOW]: "" }), "gitlab");
    assert.equal(await serviceOf("https://gitlab@GitHub.com/a/gitlab", {}), "github");
    assert.equal(await serviceOf("ssh://git@code.example.com/github/a", { [PIPELINE]: "" }), "gitlab");
  });

  for (const [name, pipeline, stage] of [
    ["an empty file", "", "test"],
    ["CRLF and no last line end", TEST_JOB.trim().replaceAll("\n", "\r\n"), "test"],
    ["stages of its own", `stages: [.pre, verify]\n${TEST_JOB}`, "verify"],
    ["inputs and a reference", `spec:\n  inputs: {}\n---\n${TEST_JOB}  tags: !reference [.a, tags]\n`, "test"],
  ]) {
    it(`adds the job once to a pipeline with ${name}`, () => {
      const repo = new Repo().write({ [PIPELINE]: pipeline });
      const runs = [1, 2].map(() => installCiJob(repo.root, "gitlab", RELEASE).isNew);
      const text = repo.read(PIPELINE);
      assert.deepEqual([runs, text.startsWith(pipeline)], [[true, false], true]);
      assert.equal(parse(text.slice(pipeline.length)).kanzaki.stage, stage);
      assert.equal(/(?<!\r)\n/.test(text), !pipeline.includes("\r"));
    });
  }

  it("leaves a pipeline alone that the job would break", () => {
    for (const pipeline of [`{ workflow: merge_request }\n`, `${TEST_JOB}...\n`, "a: [\n", "- merge_request\n"]) {
      const repo = new Repo().write({ [PIPELINE]: pipeline });
      assert.throws(() => installCiJob(repo.root, "gitlab", RELEASE), ManualStep, pipeline);
      assert.equal(repo.read(PIPELINE), pipeline);
    }
  });

  it("takes the Action's name from the package's repository, and guesses none", () => {
    const named = ["github:a/b.c", "a/b.c", { url: "git+https://github.com/a/b.c.git" }, "git@github.com:a/b.c.git"];
    const unnamed = [undefined, "https://gitlab.com/a/b", "gitlab:a/b"];
    assert.deepEqual(
      [...named, ...unnamed].map((repository) => nameOnGitHub({ ...UNPUBLISHED, repository })),
      [...named.map(() => "a/b.c"), ...unnamed.map(() => PLACEHOLDER)],
    );
  });

  it("writes what the examples show", () => {
    const example = (name: string) => parse(readFileSync(join(__dirname, "../../examples", name), "utf8"));
    assert.deepEqual(example("pull-request.yml"), parse(githubWorkflow(UNPUBLISHED)));
    assert.deepEqual(example("merge-request.yml"), parse(gitlabJob(UNPUBLISHED)));
  });
});
