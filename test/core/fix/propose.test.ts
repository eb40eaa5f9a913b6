import assert from "node:assert/strict";
import { symlinkSync } from "node:fs";
import { proposeFixes } from "../../../src/core/fix/fix-all";
import { loadSetup } from "../../../src/core/setup/setup";
import { splitLines } from "../../../src/core/text/lines";
import { applyEdit } from "../../../src/core/text/ranges";
import { beforeDefect, citeEvidence, RATE_LINE, stagedDefect, TOTAL } from "../../support/defect";
import { useModel, type ModelServer } from "../../support/model-server";
import { filler, Repo } from "../../support/repo";
import { reviewOf } from "../../support/review";
import { GITHUB_TOKEN } from "../../support/secrets";
import { needsUnix } from "../../support/unix";

const RULES = "- [ ] @forbid(/beta/) No beta\n";
const edit = (line: number, original: string[], replacement: string[]) => ({ line, original, replacement });

describe("a proposed fix", () => {
  let model: ModelServer;
  useModel((it) => (model = it));

  /** Reviews the staged change, and fixes its first finding in the file as it then stands on disk. */
  async function fix(repo: Repo, edits: unknown[], env = {}): Promise<string> {
    model.on("edits", () => ({ edits }));
    const [finding] = (await reviewOf(repo)).findings;
    return (await fixed(repo, finding, env)).trimEnd();
  }

  async function fixed(repo: Repo, finding: any, env: object): Promise<string> {
    const setup = await loadSetup(repo.root, { env: { ...repo.env, ...model.env, ...env } });
    const read = async (path: string) => repo.read(path);
    const { files, unfixed } = await proposeFixes({ ...setup, model: setup.model!, findings: [finding], read });
    return unfixed[0] ? assert.fail(unfixed[0].reason) : applyEdit(files[0].text, ...files[0].edits);
  }

  const staged = (text: string) => Repo.with(RULES).stage({ "a.txt": text });

  it("is placed by its text when the model miscounts, at the nearest match", async () => {
    const edits = [edit(5, ["beta"], ["gamma", "delta"]), edit(1, ["x"], [])];
    assert.equal(await fix(staged("x\nbeta\ny\nbeta\nx\n"), edits), "beta\ny\ngamma\ndelta\nx");
  });

  const refused: [string, unknown[], RegExp][] = [
    ["quotes lines that are not there", [edit(2, ["other"], ["x"])], /does not fit/],
    ["quotes nothing", [edit(2, [], ["x"])], /does not fit/],
    ["overlaps itself", [edit(1, ["one", "beta"], ["x"]), edit(2, ["beta"], ["y"])], /does not fit/],
    ["is not small", [edit(2, ["beta"], splitLines(filler(101)))], /more than 100 lines/],
    ["changes nothing", [edit(2, ["beta"], ["beta"])], /no small fix/],
    ["still matches the pattern", [edit(2, ["beta"], ["beta 2"])], /still breaks/],
  ];
  for (const [what, edits, message] of refused) {
    it(`is refused when it ${what}`, () => assert.rejects(fix(staged("one\nbeta\n"), edits), message));
  }

  it("shows a small model the finding and the file's opening", async () => {
    await fix(staged(`${filler(3000)}beta\n`), [edit(3001, ["beta"], [])], { KANZAKI_CONTEXT_TOKENS: "4096" });

    assert.match(model.sent, /^1 const line1 [^]*^…$[^]*^3001 beta$/m);
    assert.ok(model.sent.length < 3 * 4096);
  });

  it("never sends a secret file, under its own name, a new one or a link", async function () {
    needsUnix(this, "links");
    const secret = `${filler(5)}KEY=hunter2\n`;
    const named = Repo.with(RULES).stage({ ".env": `${secret}beta\n` });
    const renamed = Repo.with(RULES, { ".env": secret }).stage({ ".env": null, "a.txt": `${secret}beta\n` });
    const linked = staged("beta\n").write({ "a.txt": null, ".env": secret });
    symlinkSync(linked.path(".env"), linked.path("a.txt"));

    for (const repo of [named, renamed, linked]) {
      await assert.rejects(fix(repo, []), /secret file/);
    }
    assert.deepEqual(model.requests, []);
  });

  it("sends no secret, lets the model remove one, and never writes a mask in its place", async () => {
    const [real, masked] = [GITHUB_TOKEN, "[masked github token]"].map((it) => `token("${it}")`);
    const repo = staged(`beta\n${real}\n`);

    assert.deepEqual(await fix(repo, [edit(1, ["beta", masked], ["gamma", masked])]), `gamma\n${real}`);
    assert.deepEqual(await fix(repo, [edit(1, ["beta", masked], ["token(env)"])]), "token(env)");
    await assert.rejects(fix(repo, [edit(2, [masked], [`${masked};`])]), /holds a secret/);
    assert.ok(!model.sent.includes(GITHUB_TOKEN));
  });

  describe("with context", () => {
    const edits = [edit(3, [TOTAL.split("\n")[2]], ["  const sum = dollars;"])];

    /** Hunts, and then fixes the defect with a model that first asks for each of `targets`, one in a round. */
    async function fixDefect(repo: Repo, targets: string[], env = {}) {
      model.on("edits", () => {
        const target = targets.shift();
        return target ? { edits: [], lookups: [{ kind: "file", target }] } : { edits };
      });
      const [finding] = (await reviewOf(repo, model, { bugs: true })).findings;
      await fixed(repo, finding, env);
      return model.asked("edits").map(({ prompt }) => prompt);
    }

    it("shows the definitions that the line uses, and answers a lookup", async () => {
      const [first, second] = await fixDefect(stagedDefect(), ["notes.txt"]);
      assert.deepEqual(
        [first.includes(RATE_LINE), first.includes("in dollars"), second.includes("in dollars")],
        [true, false, true],
      );
    });

    it("shows the finding's evidence, though no name leads there", async () => {
      const lookups = [{ kind: "file", target: "notes.txt" }];
      const evidence = [{ path: "notes.txt", line: 1, quote: "Totals are in dollars." }];
      model.on("suspicions", ({ suspicions }) => ({ suspicions: suspicions.map((it) => ({ ...it, lookups })) }));
      model.on("assessments", ({ assessments }) => ({ assessments: assessments.map((it) => ({ ...it, evidence })) }));
      const [prompt] = await fixDefect(stagedDefect(), []);
      assert.match(prompt, /Totals are in dollars/);
    });

    it("reads no secret or untracked file for the model", async () => {
      const repo = beforeDefect()
        .commit({ ".env": "KEY=hunter2\n" })
        .stage({ "total.js": TOTAL })
        .write({ "loose.txt": "hunter3\n" });
      const prompts = await fixDefect(repo, [".env", "loose.txt"]);
      assert.equal(prompts.length, 3);
      assert.doesNotMatch(prompts.join(), /hunter/);
    });

    it("gives up after two rounds of lookups", async () => {
      await assert.rejects(fixDefect(stagedDefect(), ["a", "b", "c", "d"]), /no small fix/);
      assert.equal(model.asked("edits").length, 3);
    });

    it("shows no other file when held to the changed files", async () => {
      citeEvidence(model);
      const prompts = await fixDefect(stagedDefect(), ["notes.txt"], { KANZAKI_CHANGED_FILES_ONLY: "1" });
      assert.doesNotMatch(prompts.join(), /return cents|in dollars/);
    });
  });
});
