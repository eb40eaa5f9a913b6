import assert from "node:assert/strict";
import fc from "fast-check";
import { listChange } from "../../../src/core/git/change";
import { readContents } from "../../../src/core/git/content/read";
import { openProject } from "../../../src/core/git/repository";
import { filler, Repo } from "../../support/repo";

const piecesOfNames = [
  "a",
  " ",
  " b/",
  "設",
  "é",
  "'",
  "[",
  ...(process.platform === "win32" ? [] : ['"', "\\", "\t", "\n", "*", "\x01", ":"]),
];
const name = fc.array(fc.constantFrom(...piecesOfNames), { maxLength: 4 }).map((pieces) => pieces.join(""));
const line = fc.constantFrom(
  "",
  "x",
  "y",
  "+x",
  "-y",
  "--- a/x",
  "+++ b/x",
  "@@ -1 +1 @@",
  "diff --git a/x b/x",
  "\\ No newline",
  "é\r!",
);
const side = fc.option(fc.record({ lines: fc.array(line, { maxLength: 12 }), end: fc.constantFrom("\n", "\r\n") }));
const file = fc.record({ name, before: side, after: side, endsInNewline: fc.boolean() });

describe("a parsed diff", () => {
  it("reproduces both sides, and marks as many lines as git does, for any edits and names", async () => {
    const property = fc.asyncProperty(fc.array(file, { minLength: 1, maxLength: 8 }), async (cases) => {
      // A first line of its own keeps git from pairing one case's file with another's.
      const files = cases.map((it, index) => ({
        ...it,
        path: `${index}${it.name}.txt`,
        own: filler(40, `file${index}_`).replaceAll("\n", ""),
      }));
      const linesOf = (it: any, which: string) => (it[which] ? [it.own, ...it[which].lines, "last"] : []);
      const textOf = (it: any, which: string) =>
        linesOf(it, which).join(it[which].end) + (it.endsInNewline ? it[which].end : "");
      const contents = (which: string) =>
        Object.fromEntries(files.filter((it) => it[which]).map((it) => [it.path, textOf(it, which)]));

      const repo = Repo.empty().commit({ keep: "", ...contents("before") });
      repo.write({
        ...Object.fromEntries(Object.keys(contents("before")).map((path) => [path, null])),
        ...contents("after"),
      });
      repo.git("add", "--all");
      const counts = repo.git("diff", "--cached", "--numstat", "-z").split("\0").slice(0, -1).sort();

      const project = await openProject(repo.root, { env: repo.env });
      for (const kind of ["staged", "working-tree"] as const) {
        const read = [...(await readContents(project, (await listChange(project, { kind })).entries))];
        for (const [{ path }, { lines }] of read) {
          const without = (dropped: string) => lines.filter((it) => it.kind !== dropped).map((it) => it.text);
          const original = files.find((it) => it.path === path);
          assert.deepEqual(
            [without("added"), without("removed")],
            [linesOf(original, "before"), linesOf(original, "after")],
          );
        }
        const count = (lines: any[], wanted: string) => lines.filter((it) => it.kind === wanted).length;
        assert.deepEqual(
          read.map(([{ path }, { lines }]) => `${count(lines, "added")}\t${count(lines, "removed")}\t${path}`).sort(),
          counts,
        );
      }
    });
    await fc.assert(property, { seed: 1, numRuns: 15 });
  });
});
