import assert from "node:assert/strict";
import { readdirSync } from "node:fs";
import { addScar, AnswerList, listScars, reopenScar, resolveScar } from "../../../src/core/scars";
import { answerVanished } from "../../../src/core/scars/actions/resolve";
import { changeSummary } from "../../../src/core/scars/answer-wording";
import { inHunk } from "../../../src/core/watch/navigation/position";
import { filler, Repo } from "../../support/repo";
import { GITHUB_TOKEN } from "../../support/secrets";
import { Watching } from "../watch/watching";
import { open } from "./open";

const lines = (words: string) => (words ? `${words.split(" ").join("\n")}\n` : null);

/** Rejects `line` of `rejected`, has the file become `now`, and answers. */
async function answered(repo: Repo, path: string, line: number, now: string | null) {
  const repository = await open(repo);
  const scar = await addScar(repository, { path, line, kind: "reject" });
  await resolveScar(repository, scar, { answer: "Reverted." });
  repo.write({ [path]: "" }).write({ [path]: now });
  return (await new AnswerList(repository).update("all")).find(({ id }) => id === scar.id)!;
}

describe("an answer", () => {
  it("to a reject is flagged exactly when the rejected lines are unchanged", async () => {
    const cases: [head: string, rejected: string, line: number, now: string, isFlagged: boolean][] = [
      ["a b c", "a X c", 2, "a X c", true],
      ["a b c", "a X c", 2, "a b c", false],
      ["a b c", "a X c", 2, "a Y c", false],
      ["a b c", "a X c", 2, "top a X d", true],
      ["a b c", "a X c", 2, "a note X c", true],
      ["a X c", "a X c", 2, "a X c d", true],
      ["a X c", "a X c", 2, "a b c", false],
      ["a b c", "a c", 2, "a c", true],
      ["a b c", "a c", 2, "a b c", false],
      ["a b c", "a b X", 1, "a b c", false],
      ["a b c d e", "b c d e a", 5, "a b c d e", false],
      ["", "X", 1, "X", true],
      ["", "X", 1, "", false],
      ["a", "", 1, "", true],
      ["a", "", 1, "a", false],
    ];
    const files = (column: 0 | 1) => Object.fromEntries(cases.map((it, index) => [`${index}.txt`, lines(it[column])]));
    const repo = Repo.empty().commit(Object.fromEntries(Object.entries(files(0)).filter(([, text]) => text)));
    repo.write(files(1));
    for (const [index, [, , line, now, isFlagged]] of cases.entries()) {
      const { isUnreverted } = await answered(repo, `${index}.txt`, line, lines(now));
      assert.equal(isUnreverted, isFlagged, cases[index].join(" | "));
    }
  });

  it("has the diff at its place without scars, and counts the other changes", async () => {
    const repo = Repo.empty().commit({ "a.js": filler(40) });
    const now = `// @kizu[ask]: other\nnew();\n${filler(40).replace("line30 = 30", "line30 = 0")}`;
    const answer = await answered(repo, "a.js", 30, now);
    assert.deepEqual(
      answer.change!.lines.map(({ kind, text }) => `${kind} ${/\d+;/.exec(text)}`),
      ["kept 28;", "kept 29;", "removed 30;", "added 0;", "kept 31;", "kept 32;"],
    );
    assert.equal(answer.line, 32);
    assert.equal(changeSummary(answer), "Changed here: +1 -1. Other changed lines in the file: 1.");
  });

  it("keeps and shows no secret, and claims nothing about a masked line or a binary file", async () => {
    const binary = Buffer.from([0, 1, 2]);
    const repo = Repo.empty().commit({ ".env": "A=hunter1\n", "a.js": `use("${GITHUB_TOKEN}");\n`, "a.png": binary });
    const secret = await answered(repo, ".env", 1, "A=hunter1\n");
    assert.deepEqual([secret.change, secret.isUnreverted], [undefined, true]);
    assert.equal((await answered(repo, "a.js", 1, repo.read("a.js"))).isUnreverted, false);
    assert.equal((await answered(repo, "a.png", 1, "\0\0")).isUnreverted, false);

    const folder = ".git/kanzaki/scar-snapshots";
    const stored = readdirSync(repo.path(folder)).map((name) => repo.read(`${folder}/${name}`));
    assert.doesNotMatch(stored.join(), /hunter|ghp_/);
    assert.match(stored.join(), /use\("\[masked/);
  });

  it("can be given after the agent has restored the file, and leaves the list once it is reopened", async () => {
    const repo = Repo.empty().commit({ "a.js": "a();\n" }).write({ "a.js": "bad();\n" });
    const repository = await open(repo);
    const { id } = await addScar(repository, { path: "a.js", line: 1, kind: "reject" });
    repo.git("checkout", "a.js");
    assert.deepEqual(await listScars(repository), []);
    await answerVanished(repository, [id], "Reverted.");

    const list = new AnswerList(repository);
    const [answer] = await list.update([]);
    assert.deepEqual([answer.answer, answer.isUnreverted], ["Reverted.", false]);
    await reopenScar(repository, answer, "and its test");
    assert.deepEqual([await list.update([]), repo.read("a.js")], [[], "// @kizu[reject]: and its test\na();\n"]);
  });
});

describe("a reject whose change the user reverts", () => {
  const files = { "a.js": "a();\n", "a.json": "[\n1\n]\n", "b.js": `f(\`\n${filler(9)}\`);\n` };
  const changed = { "a.js": "bad();\n", "a.json": "[\n2\n]\n", "b.js": files["b.js"].replace("= 9", "= 0") };

  it("closes with the view's revert, wherever its comment is, and opens with the undo", async () => {
    const repo = Repo.empty().commit(files).write(changed);
    const view = await Watching.start(repo);
    const { repository } = view.watch;
    for (const [path, line] of Object.entries({ "a.js": 1, "a.json": 2, "b.js": 10 })) {
      const { id } = await addScar(repository, { path, line, kind: "reject" });
      view.watch.report(repo.path(path));
      await view.watch.catchUp();
      await view.watch.revert(inHunk(view.file(path), view.file(path).hunks.at(-1)));
      assert.deepEqual([await listScars(repository, [path]), repo.read(path)], [[], files[path]]);
      await view.watch.undo();
      assert.equal((await listScars(repository, [path]))[0]?.id, id, path);
    }
  });

  it("closes with git too when it is kept beside the file, while a question there stays open", async () => {
    const repo = Repo.empty().commit(files).write(changed);
    const repository = await open(repo);
    const kinds = async () => (await listScars(repository)).map(({ kind }) => kind).sort();
    await addScar(repository, { path: "a.json", line: 2, kind: "reject" });
    await addScar(repository, { path: "a.json", line: 2, kind: "ask" });
    repo.git("stash");
    assert.deepEqual(await kinds(), ["ask"]);
    repo.git("stash", "pop");
    assert.deepEqual(await kinds(), ["ask", "reject"]);
  });
});
