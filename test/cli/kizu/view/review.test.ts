import assert from "node:assert/strict";
import { renameSync, rmSync } from "node:fs";
import { eventually } from "../../../editor/support/eventually";
import { kanzaki } from "../../../support/cli";
import { citeEvidence, stagedDefect } from "../../../support/defect";
import { Fault, useModel, type ModelServer } from "../../../support/model-server";
import { filler, Repo } from "../../../support/repo";
import { useTmux } from "../../../support/tmux";

describe("a review in the terminal", () => {
  const open = useTmux();
  let model: ModelServer;
  useModel((server) => (model = server));

  it("covers all since the baseline, puts findings on their lines, and follows them", async () => {
    const repo = Repo.with("- [ ] No `eval`\n", { "a.js": filler(30) });
    const tmux = open(repo, { env: model.env });
    await tmux.shows(/No changes yet/);
    repo.commit({ "a.js": `${filler(30)}eval(committed);\n` }).write({ "b.js": "ok();\neval(untracked);\n" });
    await tmux.shows(/2 files/, /▸A b.js/);
    tmux.press("v");
    await tmux.shows(/eval\(untracked\);\n.*✗ error {2}No `eval`\n.*It holds eval/, /Failed: 2 errors/, /a.js +✗1/);

    await tmux.shows(/2 unread/);
    tmux.press("Space", ".");
    await tmux.shows(/2▸\+ eval\(untracked\)/, /1 unread/);
    tmux.press(".");
    await tmux.shows(/31▸\+ eval\(committed\)/);
    tmux.press("]");
    await tmux.shows(/2▸\+ eval\(untracked\)/);
    tmux.press("[");
    await tmux.shows(/31▸\+ eval\(committed\);\n.*✗ error/);
    // In one step, or the view might see the file while it is empty.
    repo.write({ ".git/next": `// new\n${filler(30)}eval(committed);\n` });
    renameSync(repo.path(".git/next"), repo.path("a.js"));
    await tmux.shows(/32▸\+ eval\(committed\);\n.*✗ error/, /Review out of date/);
    tmux.press("V");
    await tmux.shows(/✗ error {2}a.js:31/, /✗ error {2}b.js:2/);

    repo.write({ "a.js": filler(30), "b.js": "ok();\n" });
    // A key that follows Escape at once would be read with Alt.
    tmux.press("q");
    await tmux.shows(/1 file, \+1 -0/);
    tmux.press("v");
    await tmux.shows(/✓ Passed$/m);

    renameSync(repo.path(".git/HEAD"), repo.path(".git/away"));
    await tmux.shows(/Review out of date/);
  });

  it("hunts for bugs with no rules file, and shows a defect's title and evidence", async () => {
    citeEvidence(model);
    const repo = stagedDefect();
    const tmux = open(repo, { env: model.env, size: [110, 36] });
    await tmux.shows(/BUG/);
    tmux.press("b");
    await tmux.shows(
      /BUG\n.*✗ error {2}Dollars are read as cents\n.*It fails.\n.*see rate.js, line 2: return cents/,
      /1 minor defect not counted/,
    );
    tmux.press("V");
    await tmux.shows(/total.js:3 {2}Dollars are read as cents.*\n.*\n.*see rate.js, line 2/, /Minor: A marked line/);

    repo.write({ "total.js": "run();\n" });
    tmux.press("q");
    await tmux.shows(/run\(\)/);
    tmux.press("b");
    await tmux.shows(/No defect found\./);
  });

  it("shows a finding with no line and the unchecked rules, and follows through a review until escape stops it", async () => {
    const repo = Repo.with("- [ ] @change First rule\n- [ ] @change Second rule\n").write({ "a.js": "x();\n" });
    const finding = { path: "elsewhere.js", line: 1, quote: "", reason: "Nothing \x1b[2J tests it." };
    model.on("verdicts", (_, { rules }) => ({
      verdicts: rules.filter(({ text }) => text.includes("First")).map(({ id }) => ({ rule: id, findings: [finding] })),
    }));
    const tmux = open(repo, { env: model.env, size: [110, 36] });
    await tmux.shows(/x\(\)/);
    tmux.press("v");
    await tmux.shows(
      /rules.md:1 {2}First rule.*\n +elsewhere.js: Nothing \\u\{1b\}\[2J tests it/,
      /Not checked: [^]*error {2}Second rule/,
      /✗ Failed, some not checked/,
    );

    let [isAsked, isClosed] = [false, false];
    model.script = () =>
      new Fault((response) => {
        isAsked = true;
        response.on("close", () => (isClosed = true));
      });
    tmux.press("v");
    await eventually(() => assert.ok(isAsked));
    repo.write({ "b.js": "meanwhile();\n" });
    assert.doesNotMatch(await tmux.shows(/Reviewing…/, /meanwhile/), /Failed/);
    tmux.press("Escape");
    assert.doesNotMatch(await tmux.shows(/The review was stopped/), /Passed|Reviewing/);
    await eventually(() => assert.ok(isClosed));
  });

  it("never says passed without rules, without a model, or by rules that have changed since", async () => {
    const repo = Repo.empty().write({ "a.js": "x();\n", ".git/info/exclude": ".kanzaki/\n" });
    const tmux = open(repo);
    await tmux.shows(/x\(\)/);
    tmux.press("v");
    await tmux.shows(/Not reviewed/, /kanzaki\s+init/);
    repo.write({ ".kanzaki/rules.md": "- [ ] No `eval`\n" });
    tmux.press("v");
    assert.doesNotMatch(await tmux.shows(/! Incomplete/, /No model is set up/), /Passed/);

    repo.write({ ".kanzaki/rules.md": "- [ ] No `x`\n" });
    tmux.press("f");
    await tmux.shows(/Review out of date/);
  });

  it("drops a finding that is dismissed, and fails again when the dismissal is deleted", async () => {
    const repo = Repo.with("- [ ] @forbid(/eval/) No eval\n").write({ "a.js": "eval(x);\n" });
    const tmux = open(repo);
    await tmux.shows(/eval\(x\)/);
    tmux.press("v");
    await tmux.shows(/✗ Failed$/m);

    const [, id] = /\[(\w{8})\]/.exec((await kanzaki(repo, ["check", "--working-tree", "--no-emit-feedback"])).stdout)!;
    await kanzaki(repo, ["dismiss", id, "--reason", "It is a constant."]);
    await tmux.shows(/✓ Passed$/m, /1 dismissed/);

    rmSync(repo.path(".kanzaki/dismissals"), { recursive: true });
    await tmux.shows(/✗ Failed$/m);
  });

  it("asks before it sends an unusually large change", async () => {
    const repo = Repo.with("- [ ] @file No `eval`\n").write({ "a.txt": `${"many words ".repeat(30)}\n`.repeat(3000) });
    const tmux = open(repo, { env: model.env });
    await tmux.shows(/\+3000/);
    tmux.press("v");
    await tmux.shows(/Nothing was sent/, /Incomplete/);
    tmux.press("v");
    await tmux.shows(/Send about [\d,]+ tokens to the model\?/);
    assert.equal(model.requests.length, 0);
    tmux.press("y");
    await tmux.shows(/✓ Passed/);
  });
});
