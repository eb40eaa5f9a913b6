import assert from "node:assert/strict";
import { readdirSync } from "node:fs";
import { kanzaki } from "../support/cli";
import { repoWithFeature } from "../support/forges/test-forge";
import { useModel, type ModelServer } from "../support/model-server";
import { filler, Repo } from "../support/repo";
import { locations, reviewOf } from "../support/review";

const RULES = "- [ ] @forbid(/BAD/) Nothing bad\n";
const CODE = "before\nBAD\nafter\n";

async function dismissFirst(repo: Repo, model?: ModelServer): Promise<Repo> {
  const [{ id }] = (await reviewOf(repo, model)).findings;
  assert.equal((await kanzaki(repo, ["dismiss", id, "--reason", "It is meant."])).code, 0);
  return repo;
}

describe("kanzaki dismiss", () => {
  let model: ModelServer;
  useModel((server) => (model = server));

  it("lets the review pass, counts the finding, and holds for a clone", async () => {
    const repo = await dismissFirst(Repo.with(RULES).stage({ "a.js": CODE }));
    const { code, stdout } = await kanzaki(repo, ["check"]);
    assert.equal(code, 0);
    assert.match(stdout, /0 errors, 0 warnings, 1 dismissed/);

    repo.git("add", "--all");
    repo.git("commit", "--quiet", "--message", "Dismiss");
    const clone = new Repo();
    clone.git("clone", "--quiet", repo.root, ".");
    const result = await reviewOf(clone, undefined, { source: { kind: "range", range: "HEAD~1..HEAD" } });
    assert.deepEqual([result.findings.length, result.dismissed.length], [0, 1]);
    assert.match(result.notices[0], /edits what it is reviewed by: \.kanzaki\/dismissals\//);
  });

  it("takes the ids that CI printed, in a clone that has reviewed nothing", async () => {
    const rules = `${RULES}- [ ] No \`alpha\`\n- [ ] \`one\` comes with \`other\`\n`;
    const ci = repoWithFeature(rules, { "a.js": filler(9) }, { "a.js": CODE, "b.js": "one\nBUG\nalpha\n" });
    // The model names no file for the rule about the whole change.
    model.on("verdicts", ({ verdicts }) => {
      const claims = verdicts.flatMap((it: any) => it.findings);
      claims.filter((it: any) => it.quote === "one").forEach((it: any) => Object.assign(it, { path: "", quote: "" }));
      return { verdicts };
    });
    const options = { source: { kind: "range", range: "main...HEAD" }, bugs: true } as const;
    const { findings } = await reviewOf(ci, model, options);
    assert.deepEqual(new Set(findings.map(({ line }) => line)), new Set([undefined, 2, 3]));

    const clone = new Repo();
    clone.git("clone", "--quiet", ci.root, ".");
    const { code, stderr } = await kanzaki(clone, ["dismiss", ...findings.map(({ id }) => id), "--reason", "Meant"]);
    assert.equal(code, 0, stderr);
    clone.git("branch", "main", "origin/main");
    const again = await reviewOf(clone, model, options);
    assert.deepEqual([again.findings.length, again.dismissed.length], [0, 4]);
  });

  it("holds, and is not pruned, when it names a rule by its first line or with its last tag", async () => {
    for (const [stored, written] of [
      ["Nothing", "Nothing\nbad"],
      ["Nothing bad !error", "Nothing bad !error"],
    ]) {
      const repo = await dismissFirst(Repo.with(RULES).stage({ "a.js": CODE }));
      const file = `.kanzaki/dismissals/${readdirSync(repo.path(".kanzaki/dismissals"))[0]}`;
      repo.stage({
        [file]: repo.read(file).replace("Nothing bad", stored),
        ".kanzaki/rules.md": RULES.replace("Nothing bad", written),
      });
      await kanzaki(repo, ["dismiss", "--prune"]);
      const { findings, dismissed } = await reviewOf(repo);
      assert.deepEqual([findings.length, dismissed.map(({ rule }) => rule.text)], [0, ["Nothing bad"]]);
    }
  });

  it("holds while the line moves, and not for an edit, a copy or another rule", async () => {
    const repo = await dismissFirst(Repo.with(RULES).stage({ "a.js": CODE }));
    const after = async (files: object) => locations(await reviewOf(repo.stage({ "a.js": CODE, ...files })));

    assert.deepEqual(await after({ "a.js": filler(3) + CODE.replace("BAD", "  BAD") }), []);
    assert.deepEqual(await after({ "a.js": CODE.replace("BAD", "BAD!") }), ["a.js:2"]);
    assert.deepEqual(await after({ "a.js": CODE + CODE }), ["a.js:5"]);
    assert.deepEqual(await after({ ".kanzaki/rules.md": RULES.replace("Nothing bad", "Never") }), ["a.js:2"]);
  });

  it("holds, and is not pruned, when the lines beside it are edited", async () => {
    const repo = await dismissFirst(Repo.with(RULES).stage({ "a.js": CODE }));
    repo.stage({ "a.js": "one\ntwo\nBAD\nthree\n" });
    assert.match((await kanzaki(repo, ["dismiss", "--prune"])).stdout, /^0 stale/);
    const { findings, dismissed } = await reviewOf(repo);
    assert.deepEqual([findings, dismissed.map((it) => it.dismissalReason)], [[], ["It is meant."]]);
  });

  it("does not pass to a new copy above the committed line", async () => {
    const repo = await dismissFirst(Repo.with(RULES).stage({ "a.js": CODE }));
    repo.commit({ "a.js": filler(9) + CODE }).stage({ "a.js": CODE + filler(9) + CODE });
    assert.deepEqual(locations(await reviewOf(repo)), ["a.js:2"]);
  });

  it("ties a finding on a skipped file to its bytes, staged or not", async () => {
    model.on("verdicts", () => ({
      verdicts: [{ rule: "R1", findings: [{ path: "a.png", line: 0, quote: "", reason: "An image." }] }],
    }));
    const repo = await dismissFirst(Repo.with("- [ ] @change No images\n").stage({ "a.png": "one" }), model);
    const open = async () => (await reviewOf(repo, model, { source: { kind: "working-tree" } })).findings.length;
    repo.git("reset", "--quiet");
    assert.equal(await open(), 0);
    repo.write({ "a.png": "two" });
    assert.equal(await open(), 1);
  });

  it("keeps, when pruning, a dismissal under another rules file", async () => {
    const repo = Repo.with("", { "strict.md": RULES }).stage({ "a.js": CODE });
    const [, id] = /\[(\w{8})\]/.exec((await kanzaki(repo, ["check", "-r", "strict.md"])).stdout)!;
    assert.match((await kanzaki(repo, ["dismiss", id, "--reason", "Meant.", "--prune"])).stdout, /^0 stale/m);
  });

  it("ties a finding with no line to the content that was judged, and staging it asks nothing new", async () => {
    model.on("verdicts", () => ({
      verdicts: [{ rule: "R1", findings: [{ path: "", line: 0, quote: "", reason: "No test." }] }],
    }));
    const repo = await dismissFirst(Repo.with("- [ ] @change Has a test\n").stage({ "a.js": CODE }), model);
    repo.git("add", "--all");

    const { findings, usage } = await reviewOf(repo, model);
    assert.deepEqual([findings, usage.requests], [[], 0]);
    assert.equal((await reviewOf(repo.stage({ "a.js": "other\n" }), model)).findings.length, 1);
  });

  it("opens a dismissal of format version 1", async () => {
    const stored = {
      version: 1,
      reason: "Meant.",
      date: "2027-01-02",
      rule: "Nothing bad",
      folder: "",
      path: "a.js",
      quote: "BAD",
      place: "13362f13c3bc5cb8e076f4a65fe9473c",
    };
    const repo = Repo.with(RULES, { ".kanzaki/dismissals/0123456789abcdef.json": JSON.stringify(stored) });
    assert.equal((await reviewOf(repo.stage({ "a.js": CODE }))).dismissed.length, 1);
  });

  it("names a damaged dismissal, which dismisses nothing", async () => {
    const repo = await dismissFirst(Repo.with(RULES).stage({ "a.js": CODE }));
    const path = `.kanzaki/dismissals/${readdirSync(repo.path(".kanzaki/dismissals"))[0]}`;
    const { findings, notices } = await reviewOf(repo.write({ [path]: Buffer.from("<<<<<<< café", "latin1") }));
    assert.equal(findings.length, 1);
    assert.ok(notices.some((notice) => notice.startsWith(`${path} is damaged`)));
  });

  it("prunes only the dismissals whose line is gone", async () => {
    const repo = Repo.with(RULES).stage({ ".env": "BAD=1\n", "a.js": CODE, "b.js": CODE });
    await dismissFirst(await dismissFirst(await dismissFirst(repo)));
    assert.match((await kanzaki(repo.write({ "a.js": "fixed\n" }), ["dismiss", "--prune"])).stdout, /^0 stale/);
    assert.match((await kanzaki(repo.stage({ "a.js": "fixed\n" }), ["dismiss", "--prune"])).stdout, /^1 stale/m);

    const { findings, dismissed } = await reviewOf(repo);
    assert.deepEqual([findings.length, dismissed.length], [0, 2]);
  });

  it("needs a known id and a reason", async () => {
    const repo = Repo.with(RULES);
    assert.match(
      (await kanzaki(repo, ["dismiss", "abcdef12", "--reason", "x"])).stderr,
      /No recent finding has the id abcdef12/,
    );
    assert.match((await kanzaki(repo, ["dismiss", "abcdef12"])).stderr, /say why/);
  });
});
