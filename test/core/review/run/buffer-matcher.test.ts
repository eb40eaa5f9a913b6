import assert from "node:assert/strict";
import { openProject } from "../../../../src/core/git/repository";
import { bufferMatcher } from "../../../../src/core/review/run/buffer-matcher";
import { filler, Repo } from "../../../support/repo";
import { reviewOf } from "../../../support/review";

const RULES = "- [ ] @forbid(/beta/) No beta\n";

async function match(repo: Repo, path: string, text: string) {
  const matcher = await bufferMatcher(await openProject(repo.root, { env: repo.env }), path);
  return matcher(text.split("\n").slice(0, -1));
}

const linesIn = async (repo: Repo, path: string, text: string) => (await match(repo, path, text)).map((it) => it.line);

describe("pattern rules on a buffer", () => {
  it("find what a review of the saved text finds, under the same ids", async () => {
    const text = "new beta\nold beta\nend\nbeta\n";
    const repo = Repo.with(RULES, { "設計/[a] b.txt": "\ufeffold beta\r\nend\r\n" });

    const findings = await match(repo, "設計/[a] b.txt", text);

    const repoWithLf = Repo.with(RULES, { "設計/[a] b.txt": "old beta\nend\n" }).stage({ "設計/[a] b.txt": text });
    const reviewed = (await reviewOf(repoWithLf)).findings;
    assert.deepEqual(
      findings.map(({ line }) => line),
      [1, 4],
    );
    assert.deepEqual(
      findings.map(({ id }) => id),
      reviewed.map(({ id }) => id),
    );
  });

  it("take every line of a new file, also before the first commit", async () => {
    const repo = Repo.empty().write({ ".kanzaki/rules.md": RULES, "a.txt": "" });
    assert.deepEqual(await linesIn(repo, "a.txt", "beta\n"), [1]);
  });

  it("take no old line of a renamed file", async () => {
    const text = `beta\n${filler(5)}`;
    const repo = Repo.with(RULES, { "old.txt": text }).stage({ "old.txt": null, "new.txt": text });
    assert.deepEqual(await linesIn(repo, "new.txt", `${text}beta\n`), [7]);
  });

  it("leave alone the files that are ignored, and quote no secret", async () => {
    const files = { ".gitignore": "out/\n", "out/a.txt": "", "yarn.lock": "", ".env": "" };
    const repo = Repo.with(RULES).write(files);

    for (const path of ["out/a.txt", ".kanzaki/rules.md"]) {
      assert.deepEqual(await linesIn(repo, path, "beta\n"), [], path);
    }
    assert.deepEqual(await linesIn(repo, "yarn.lock", "beta\n"), [1]);
    assert.deepEqual(
      (await match(repo, ".env", "beta\n")).map(({ line, quote }) => [line, quote]),
      [[1, undefined]],
    );
  });
});
