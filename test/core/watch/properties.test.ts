import assert from "node:assert/strict";
import { lstatSync, readdirSync, readFileSync, rmSync } from "node:fs";
import { dirname } from "node:path";
import fc from "fast-check";
import { Repo } from "../../support/repo";
import { Watching } from "./watching";

// Each try needs a repository, which makes shrinking slow.
const RUNS = { seed: Number(process.env.SEED ?? 20_251), numRuns: Number(process.env.RUNS ?? 8), endOnFailure: true };

const line = fc.constantFrom("a\n", "b\n", "c\n", "d\n", "\n", "a\r\n", "}\n", "\xe9t\xe9\n", "-- x\n", "@@ y\r");
const text = fc
  .tuple(
    fc.constantFrom("", "", "\xef\xbb\xbf"),
    fc.array(line, { maxLength: 12, size: "max" }),
    fc.constantFrom("", "end"),
  )
  .map((parts) => Buffer.from(parts.flat().join(""), "latin1"));
const content = fc.oneof({ weight: 8, arbitrary: text }, { weight: 1, arbitrary: fc.constant(Buffer.from([0, 1])) });
const tree = fc.dictionary(fc.constantFrom("a", "b c", "d/e", "d/f/g"), content, { minKeys: 2, maxKeys: 4 });

function filesOnDisk(repo: Repo) {
  const paths = readdirSync(repo.root, { recursive: true, encoding: "utf8" }).filter(
    (path) => !path.startsWith(".git"),
  );
  return Object.fromEntries(
    paths
      .filter((path) => lstatSync(repo.path(path)).isFile())
      .map((path) => [path, readFileSync(repo.path(path), "latin1")]),
  );
}

describe("the live view, for any edits", function () {
  this.timeout(RUNS.numRuns * 20_000);

  it("holds what a fresh look finds", async () => {
    const path = fc.constantFrom("a", "a/x", "b c", "d", "d/e", "d/f/g", "d/h.log", "out/i");
    const rules = fc.subarray(["out/", "*.log", "f", "!h.log", "/a"]).map((patterns) => patterns.join("\n"));
    const edit = fc.oneof(
      { weight: 5, arbitrary: fc.record({ path, bytes: fc.option(content, { freq: 4 }) }) },
      { weight: 2, arbitrary: fc.record({ path: fc.constantFrom(".gitignore", "d/.gitignore"), bytes: rules }) },
      { weight: 1, arbitrary: fc.constantFrom("add .", "commit -a --allow-empty -m x", "read-tree --empty") },
    );

    /** Returns the paths that a watcher would report. */
    function apply(repo: Repo, { path, bytes }: { path: string; bytes: Buffer | string | null }): string[] {
      const isFile = (name: string) => readdirSync(repo.root).includes(name) && lstatSync(repo.path(name)).isFile();
      const inTheWay = [path.split("/")[0]].find((top) => top !== path && isFile(top));
      rmSync(repo.path(inTheWay ?? path), { recursive: true, force: true });
      repo.write(bytes === null ? {} : { [path]: bytes });
      return inTheWay ? [inTheWay, dirname(path), path] : [path];
    }

    const property = fc.asyncProperty(tree, fc.array(edit, { minLength: 6, maxLength: 12 }), async (files, edits) => {
      const view = await Watching.of(files);
      for (const step of edits) {
        await (typeof step === "string" ? view.git(...step.split(" ")) : view.report(...apply(view.repo, step)));
      }
      const fresh = await Watching.start(view.repo);
      const shown = ({ state }: Watching) => [
        state.problem,
        state.totals,
        state.files.map((file) => ({ ...file, sides: 0 })),
      ];
      assert.deepEqual(shown(view), shown(fresh));
    });
    await fc.assert(property, RUNS);
  });

  it("reverts to the baseline's bytes in any order, and undoes each step to the byte", async () => {
    const property = fc.asyncProperty(tree, tree, fc.infiniteStream(fc.nat()), async (before, after, choices) => {
      const view = await Watching.of(before);
      const onDisk = () => filesOnDisk(view.repo);
      const baseline = onDisk();
      await view.write({ ...Object.fromEntries(Object.keys(before).map((path) => [path, null])), ...after });

      const history = [];
      while (view.state.position) {
        const hunks = view.state.files.flatMap((file) => file.hunks.map((hunk) => ({ file, hunk, line: 1 })));
        history.push(onDisk());
        await view.watch.revert(hunks[choices.next().value % hunks.length]);
      }
      assert.deepEqual(onDisk(), baseline);
      for (const earlier of history.reverse()) {
        await view.watch.undo();
        assert.deepEqual(onDisk(), earlier);
      }
    });
    await fc.assert(property, RUNS);
  });
});
