import assert from "node:assert/strict";
import { chmodSync, readFileSync } from "node:fs";
import iconv from "iconv-lite";
import { textEditsTo } from "../../../src/core/fix/edits";
import { proposeFixes } from "../../../src/core/fix/fix-all";
import { FilesOnDisk } from "../../../src/core/fix/on-disk";
import { loadSetup } from "../../../src/core/setup/setup";
import { applyEdit } from "../../../src/core/text/ranges";
import { fixByCapitals } from "../../support/fixer";
import { Fault, useModel, type ModelServer } from "../../support/model-server";
import { Repo, type Files } from "../../support/repo";
import { reviewOf } from "../../support/review";

const RULES = "- [ ] @file No `alpha`\n- [ ] @forbid(/beta/) No beta\n";
const staged = (files: Files) => Repo.with(RULES).stage(files);

describe("fixing all findings", () => {
  let model: ModelServer;
  useModel((it) => fixByCapitals((model = it)));

  async function propose(repo: Repo, signal?: AbortSignal) {
    const { findings, reviewedLines } = await reviewOf(repo, model);
    const setup = await loadSetup(repo.root, { env: { ...repo.env, ...model.env } });
    const disk = new FilesOnDisk(setup.project);
    const read = (path: string) => disk.read(path);
    const fixes = await proposeFixes({ ...setup, model: setup.model!, findings, reviewedLines, read, signal });
    return { ...fixes, write: () => fixes.files.forEach((file) => disk.prepare(file)()) };
  }

  /** Returns why each finding that is left was not fixed. */
  async function fixAll(repo: Repo): Promise<string> {
    const { unfixed, write } = await propose(repo);
    write();
    return unfixed.map(({ finding, reason }) => `${finding.path}:${finding.line} ${reason}`).join("\n");
  }

  it("combines fixes that share a line or shift one another", async () => {
    fixByCapitals(model, (text) => [text, "added"]);
    const repo = staged({ "a.txt": "alpha beta\nbeta\nbeta\n" });

    assert.equal(await fixAll(repo), "");
    assert.equal(repo.read("a.txt"), "ALPHA BETA\nadded\nadded\nBETA\nadded\nBETA\nadded\n");
  });

  it("counts a finding as fixed when an earlier fix has dealt with its line", async () => {
    model.on("edits", (_, { prompt }) => ({
      edits: prompt.includes("1 beta") ? [{ line: 1, original: ["beta", "beta 2", "alpha"], replacement: ["ok"] }] : [],
    }));
    const repo = staged({ "a.txt": "beta\nbeta 2\nalpha\n" });

    assert.equal(await fixAll(repo), "");
    assert.equal(repo.read("a.txt"), "ok\n");
    assert.equal(model.asked("edits").length, 2);
  });

  it("goes on past a finding with no fix, a failed request, and files that cannot be edited", async () => {
    const repo = staged({ "a.txt": "hard beta\nbeta\n", "b.txt": "beta!\n", "c.txt": "beta\n", "d.txt": "beta\n" });
    chmodSync(repo.write({ "c.txt": null }).path("d.txt"), 0o444);
    const others = model.script;
    model.on("edits", (answer, request) =>
      request.prompt.includes("1 beta!") ? Fault.status(400) : others(answer, request),
    );

    assert.match(
      await fixAll(repo),
      /^a.txt:1 .*hard.\nb.txt:1 .*\nc.txt:1 .*not a text file.*\nd.txt:1 .*read-only.*$/,
    );
    assert.equal(repo.read("a.txt"), "hard beta\nBETA\n");
  });

  it("follows a staged finding into the working tree, unless its line was edited there", async () => {
    const repo = staged({ "a.txt": "beta\nmiddle\nbeta 2\n" }).write({ "a.txt": "new\nbeta\nmiddle\nbeta 3\n" });

    assert.match(await fixAll(repo), /^a.txt:3 Its line is no longer what was reviewed.*$/);
    assert.equal(repo.read("a.txt"), "new\nBETA\nmiddle\nbeta 3\n");
    assert.equal(repo.git("show", ":a.txt"), "beta\nmiddle\nbeta 2\n");
  });

  it("keeps each file's encoding, byte order mark and line ends", async () => {
    const files = (word: string) => ({
      "bom.txt": Buffer.from(`\uFEFF${word}\r\nlast`),
      "wide.txt": iconv.encode(`日本\r\n${word}\r\n`, "UTF-16LE", { addBOM: true }),
      // The first character has two codes, and an encoder writes the other one.
      "a.sjis": Buffer.concat([Buffer.from([0x87, 0x90, 10]), iconv.encode(`${word} 日本\n`, "Shift_JIS")]),
    });
    const repo = staged({ ...files("beta"), ".gitattributes": "*.sjis encoding=Shift_JIS\n" });

    assert.equal(await fixAll(repo), "");
    Object.entries(files("BETA")).forEach(([path, bytes]) => assert.deepEqual(readFileSync(repo.path(path)), bytes));

    fixByCapitals(model, () => ["🙂"]);
    await assert.rejects(fixAll(repo.write(files("beta"))), /encoding of a.sjis lacks/);
  });

  it("leaves a file whose encoding is unknown", async () => {
    assert.match(await fixAll(staged({ "a.txt": Buffer.from("caf\xe9\nbeta\n", "latin1") })), /not UTF-8/);
  });

  it("does not write over a file that changed meanwhile", async () => {
    const repo = staged({ "a.txt": "beta\n" });
    const { write } = await propose(repo);
    repo.write({ "a.txt": "beta\nnewer\n" });

    assert.throws(write, /changed in the meantime/);
    assert.equal(repo.read("a.txt"), "beta\nnewer\n");
  });

  it("asks for nothing more once it is cancelled", async () => {
    const cancellation = new AbortController();
    model.on("edits", () => (cancellation.abort(), Fault.stall));

    await assert.rejects(propose(staged({ "a.txt": "beta\nbeta 2\n" }), cancellation.signal), { name: "AbortError" });
    assert.equal(model.asked("edits").length, 1);
  });

  it("stops at 50 findings", async () => {
    model.on("edits", () => Fault.status(401));
    const { unfixed } = await propose(
      staged({ "a.txt": "beta\n".repeat(18), "b.txt": "beta\n".repeat(18), "c.txt": "beta\n".repeat(18) }),
    );

    assert.equal(unfixed.filter(({ reason }) => reason.includes("at most 50")).length, 4);
  });

  const endings: [string, string[], string][] = [
    ["a\r\nb\nc\r\n", ["a", "x", "y", "c", ""], "a\r\nx\ny\nc\r\n"],
    ["a\r\nb", ["a", "x", "y"], "a\r\nx\r\ny"],
    ["a\r\nb", ["a", "b", "c"], "a\r\nb\r\nc"],
    ["a\nb", ["a"], "a"],
    ["a", ["a", ""], "a\n"],
    ["a", [], ""],
    ["", ["x", ""], "x\n"],
  ];
  it("changes no line end that it need not", async () => {
    for (const [text, lines, expected] of endings) {
      assert.equal(applyEdit(text, ...(await textEditsTo(text, lines))), expected);
    }
  });
});
