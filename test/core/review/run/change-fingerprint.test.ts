import assert from "node:assert/strict";
import type { Source } from "../../../../src/core/git/change";
import { openProject } from "../../../../src/core/git/repository";
import { fingerprintChange } from "../../../../src/core/review/run/change-fingerprint";
import { Repo } from "../../../support/repo";

async function movesWith(source: Source, act: (repo: Repo) => unknown): Promise<boolean> {
  const repo = Repo.with("- [ ] A rule\n").stage({ "sub/a.txt": "one\n" });
  const fingerprint = async () =>
    (await fingerprintChange(await openProject(repo.root, { env: repo.env }), source)).change;
  const before = await fingerprint();
  act(repo);
  return before !== (await fingerprint());
}

describe("the fingerprint of a change", () => {
  const cases: [string, Source["kind"], boolean, (repo: Repo) => unknown][] = [
    ["staged content", "staged", true, (repo) => repo.stage({ "sub/a.txt": "two\n" })],
    ["an unstaged edit", "staged", false, (repo) => repo.write({ "sub/a.txt": "two\n" })],
    ["a folder's own rules", "staged", true, (repo) => repo.write({ "sub/.kanzaki/rules.md": "- [ ] More\n" })],
    ["the ignore list", "staged", true, (repo) => repo.write({ ".kanzaki/ignore": "sub/\n" })],
    ["an unstaged edit", "working-tree", true, (repo) => repo.write({ "sub/a.txt": "three\n" })],
    ["a new file", "working-tree", true, (repo) => repo.write({ "b.txt": "" })],
    ["a dismissal", "working-tree", false, (repo) => repo.write({ ".kanzaki/dismissals/1.json": "{}" })],
  ];
  for (const [what, kind, moves, act] of cases) {
    it(`${moves ? "moves" : "stays"} with ${what} (${kind})`, async () => {
      assert.equal(await movesWith({ kind } as Source, act), moves);
    });
  }
});
