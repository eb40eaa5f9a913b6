import assert from "node:assert/strict";
import * as vscode from "vscode";
import { CALL, PROMPT } from "../../support/asking";
import { Fault, type ModelServer } from "../../support/model-server";
import { Repo } from "../../support/repo";
import { disableChatModel, enableChatModel } from "../support/chat-model";
import { eventually } from "../support/eventually";
import {
  configure,
  expectProblems,
  expectRow,
  hold,
  open,
  reviewStaged,
  run,
  services,
  setEnv,
  show,
  typeAt,
  useKanzaki,
  viewRows,
} from "../support/kanzaki";
import { checkInTerminal } from "../support/terminal";

const RULES =
  "- [ ] No `alpha`\n- [ ] !warn @forbid(/beta/) No beta\n- [ ] No `gamma`\n\n## Python (*.py)\n- [ ] No `delta`\n";
const staged = () => Repo.with(RULES).stage({ "a.txt": "one\n  an alpha here\nbeta\n", "yarn.lock": "alpha\n" });
const FOUND = ["a.txt:2 Error No `alpha`", "a.txt:3 Warning No beta"];

describe("a review in the editor", () => {
  let model: ModelServer;
  useKanzaki((it) => (model = it));

  it("puts each finding on its words, linked to its rule, and lists the checklist", async () => {
    const repo = await open(staged());

    await reviewStaged(repo);

    await expectProblems(repo, FOUND);
    const diagnostics = vscode.languages.getDiagnostics(vscode.Uri.file(repo.path("a.txt")));
    const { range, message, code } = diagnostics.find((it) => it.range.start.line === 1) as any;
    assert.deepEqual([range.start.character, range.end.character, message], [5, 10, "No `alpha`\nIt holds alpha."]);
    assert.equal(code.target.toString(), `${vscode.Uri.file(repo.path(".kanzaki/rules.md"))}#L1`);
    const rows = await viewRows();
    assert.match(rows.pop()!, /^[\d.]+ s · \d requests · \d+ tokens/);
    assert.deepEqual(rows, [
      "Failed: 1 error, 1 warning | staged changes",
      "No `alpha` | failed",
      "  a.txt:2 | It holds alpha.",
      "No beta | warning",
      "  a.txt:3 | beta",
      "No `gamma` | passed",
      "No `delta` | not applicable",
      "Skipped files | 1",
      "  yarn.lock | lock file",
    ]);
  });

  it("lists a rule's many findings in pages, and follows each in a long file", async () => {
    const content = Array.from({ length: 21_000 }, (_, index) => (index % 100 === 0 ? `beta ${index}` : index));
    const repo = Repo.with("- [ ] @forbid(/beta/) No beta\n").stage({ "a.txt": "beta\n", "b.txt": content.join("\n") });
    await reviewStaged(await open(repo.write({ "a.txt": "fixed\n", "b.txt": ["new", ...content].join("\n") })));

    await expectRow(/^ {2}1–200 \| a.txt:1 … b.txt:19802\n {4}a.txt:1 \| edited/);
    await expectRow(/^ {2}201–211 \| b.txt:19902 … b.txt:20902$/);
  });

  it("sends the same requests as the command line", async () => {
    const sent = () => model.requests.splice(0).map(({ body }) => JSON.stringify(body));
    await checkInTerminal(staged(), model);
    const fromTerminal = sent();

    await reviewStaged(await open(staged()));

    assert.ok(fromTerminal.length > 0);
    assert.deepEqual(sent().sort(), fromTerminal.sort());
  });

  it("reviews the working tree, the open file and all files, and says what was not saved", async () => {
    const repo = await open(Repo.with(RULES, { "old.txt": "gamma\n" }).write({ "new.txt": "alpha\n" }));
    const root = vscode.Uri.file(repo.root);

    await run("kanzaki.reviewWorkingTree", root);
    await expectProblems(repo, ["new.txt:1 Error No `alpha`"]);

    await typeAt(await show(repo, "old.txt"), 2, "alpha\n");
    await run("kanzaki.reviewFiles");
    await expectProblems(repo, ["old.txt:1 Error No `gamma`"]);
    await expectRow(/^Unsaved edits were not read: old.txt/);

    repo.git("add", "new.txt");
    await run("kanzaki.reviewAll", root);
    await expectProblems(repo, ["new.txt:1 Error No `alpha`", "old.txt:1 Error No `gamma`"]);
  });

  it("shows findings while it runs, and is not clean when cancelled", async () => {
    const repo = await open(staged());
    const verdicts = hold(model, "verdicts");

    const reviewing = reviewStaged(repo);
    await verdicts.reached();
    await expectRow(/^Reviewing… \d of \d/);
    await expectProblems(repo, ["a.txt:3 Warning No beta"]);
    await run("kanzaki.cancel");
    await reviewing;

    assert.deepEqual((await viewRows()).slice(0, 2), ["Cancelled | staged changes", "Review Again"]);
    assert.deepEqual((await services()).results.all(), []);
  });

  it("is incomplete, in Problems too, when the model fails", async () => {
    const repo = await open(Repo.with("- [ ] No `alpha`\n").stage({ "a.txt": "fine\n" }));
    model.script = () => Fault.status(401);

    await reviewStaged(repo);
    await expectRow(/^Incomplete: 1 not checked.*\nChange Model\nReview Again\n.*not checked\n.*401 Scripted failure/);
    await expectProblems(repo, [".kanzaki/rules.md:1 Warning Not checked: No `alpha`"]);
  });

  it("lists format errors, and drops them once they are mended", async () => {
    const repo = await open(Repo.with("- [ ] !fatal No `alpha`\n").stage({ "a.txt": "fine\n" }));

    await reviewStaged(repo);
    await expectRow(/^Not reviewed.*\nReview Again\nrules.md:1 \| !fatal is not a severity/);

    repo.write({ ".kanzaki/rules.md": "- [ ] No `alpha`\n" });
    await eventually(async () => assert.deepEqual(await viewRows(), []));
  });

  it("takes the endpoint from the user's settings, and never from the repository's", async () => {
    const elsewhere = {
      "kanzaki.baseUrl": `${model.url}/elsewhere`,
      "kanzaki.model": "theirs",
      "kanzaki.verify": false,
    };
    const repo = await open(staged().write({ ".vscode/settings.json": JSON.stringify(elsewhere) }));
    await configure("kanzaki.model", "mine");
    await configure("kanzaki.verify", true);

    await reviewStaged(repo);

    const targets = new Set(model.requests.map(({ url, body }) => `${url} ${body.model}`));
    assert.deepEqual([...targets], ["/v1/chat/completions mine"]);
    assert.equal(model.asked("rulings").length > 0, true);
  });

  describe("with the editor's chat model", () => {
    beforeEach(async () => {
      setEnv({ KANZAKI_BASE_URL: "" });
      await enableChatModel({ baseUrl: model.url });
      await configure("kanzaki.provider", "vscode");
    });
    afterEach(disableChatModel);

    it("asks it in as few requests as fit, and only when the user does", async () => {
      const repo = await open(staged());

      await reviewStaged(repo);
      await expectProblems(repo, FOUND);
      await expectRow(/2 requests · [\d,]+ tokens \| Test Model$/);
      assert.deepEqual(
        model.requests.map(({ body }) => body.messages.map(({ role }) => role)),
        [["user"], ["user"]],
      );

      const { loadSetup, reviewer, results } = await services();
      const setup = await loadSetup(repo.root);
      assert.notEqual(setup.model.unavailable, undefined);
      const recalled = await reviewer.recall(setup, { kind: "staged" });
      assert.deepEqual(
        recalled.findings.map(({ id }) => id),
        results.all()[0].findings.map(({ id }) => id),
      );
      assert.equal(model.requests.length, 2);
    });

    it("waits when it is rate limited, and says so", async () => {
      model.script = () => Fault.status(429, { message: "Please wait 60 seconds." });

      const reviewing = reviewStaged(await open(staged()));

      await expectRow(/Waiting \d\d s for a rate limit/);
      await run("kanzaki.cancel");
      await reviewing;
      assert.equal(model.requests.length, 1);
    });

    it("takes its thinking for a sign of life, and not for its reply", async () => {
      const thinking = `data: ${JSON.stringify({ choices: [{ delta: { thinking: "Hm." } }] })}\n\n`;
      model.script = () => new Fault((response) => response.end(thinking));
      const setup = await (await services()).loadSetup((await open(staged())).root, { byUser: true });

      let signs = 0;
      const { text } = await setup.model.ask(PROMPT, { ...CALL, onActivity: () => void signs++ });

      assert.deepEqual([text, signs], ["", 1]);
    });

    it("says what it answered when it fails", async () => {
      model.script = () => Fault.status(500, { message: "Quota used up" });

      await reviewStaged(await open(staged()));

      await expectRow(/Test Model did not answer \(.*Quota used up/);
    });
  });
});
