import assert from "node:assert/strict";
import { openProject } from "../../../src/core/git/repository";
import { typedOccurrence, type Occurrence } from "../../../src/core/learn/complaints";
import { defectOccurrence } from "../../../src/core/learn/history";
import { learn } from "../../../src/core/learn/learn";
import { offerProposals, type Answer, type Offer } from "../../../src/core/learn/offer";
import { connect } from "../../../src/core/models/connect";
import { resolveEndpoint } from "../../../src/core/models/endpoint";
import { dismiss, dismissibleOf } from "../../../src/core/review";
import { type ModelServer, useModel } from "../../support/model-server";
import { Repo } from "../../support/repo";
import { reviewOf } from "../../support/review";
import { GITHUB_TOKEN } from "../../support/secrets";

const RULES_PATH = ".kanzaki/rules.md";

describe("learning", () => {
  let model: ModelServer;
  useModel((started) => (model = started));

  const rewrite = (fields: object) =>
    model.on("guidelines", ({ guidelines }) => ({ guidelines: guidelines.map((it) => ({ ...it, ...fields })) }));

  /** Gives the same answer to each proposal, and returns what was offered. */
  async function offersIn(repo: Repo, answer: Answer, given?: Occurrence[]): Promise<Offer[]> {
    const project = await openProject(repo.root, { env: repo.env });
    const { proposals } = await learn({ project, model: connect(resolveEndpoint({}, model.env)!) }, given);
    const offers: Offer[] = [];
    await offerProposals(project.repository!, proposals, {
      ask: (offer) => (offers.push(offer), answer),
      onWritten() {},
      onSkipped: assert.fail,
    });
    return offers;
  }

  describe("from dismissed edits", () => {
    const flow = (call: string) =>
      [
        "def flow(request):",
        ...["one", "two", "three"].map((name) => `    ${name}()`),
        `    token = "${GITHUB_TOKEN}"`,
        "    if request.is_public:",
        `        ${call}`,
        ...["four", "five", "six", "seven"].map((name) => `    ${name}()`),
        "",
      ].join("\n");
    const both = (call: string) => ({ "a.py": flow(call), "b.py": flow(call) });

    async function dismissedRepo() {
      const repo = Repo.with("- [ ] @file No `yield`\n", both("return")).stage(both("yield request"));
      for (const finding of (await reviewOf(repo, model)).findings) {
        dismiss(repo.root, dismissibleOf(finding), "It is public");
      }
      rewrite({ text: "No `leak`", language: "py", bad: "leak()" });
      return repo;
    }

    for (const [when, after] of Object.entries({
      "while they are staged": () => {},
      "after a commit": (repo: Repo) => repo.commit({}),
      "after the lines were edited again": (repo: Repo) => repo.commit({}).commit(both("pass")),
    })) {
      it(`keeps the diff and the code around it, ${when}`, async () => {
        const repo = await dismissedRepo();
        after(repo);
        const [{ proposal }] = await offersIn(repo, "accept");

        assert.match(proposal.notes.join("\n"), /Tested on 4 examples.*\n.*2 of the 2 dismissed changes/);
        const example = /```diff good a\.py\n([^]*?) {2}```/.exec(repo.read(RULES_PATH))![1];
        assert.deepEqual(example.replace(/"\[masked.*/, "MASKED").split("\n"), [
          "   def flow(request):",
          "   …",
          "       three()",
          "       token = MASKED",
          "       if request.is_public:",
          "  -        return",
          "  +        yield request",
          "       four()",
          "       five()",
          "       six()",
          "",
        ]);
        assert.match(
          model.asked("verdicts").at(-1)!.prompt,
          /if request\.is_public:\n\d+- +return\n\d+\+ +yield request/,
        );
        assert.ok(!model.sent.includes(GITHUB_TOKEN));
      });
    }

    it("makes no example of a change that was thrown away, and says so", async () => {
      const repo = (await dismissedRepo()).stage(both("return"));
      const [{ proposal }] = await offersIn(repo, "accept");
      assert.match(proposal.notes.join("\n"), /Tested on 2 examples.*\nNone of the dismissed changes was found/);
      assert.doesNotMatch(repo.read(RULES_PATH), /yield/);
    });
  });

  it("makes a rule of one defect, from the change around it", async () => {
    const repo = Repo.with("- [ ] @bugs No defect\n", { "a.js": "function pay() {\n  check();\n}\n" });
    repo.stage({ "a.js": "function pay() {\n  BUG(order);\n}\n" });
    const { findings } = await reviewOf(repo, model);
    const [{ proposal }] = await offersIn(repo, "accept", findings.map(defectOccurrence));

    assert.match(proposal.notes[0], /a defect that you chose/);
    assert.ok(model.asked("guidelines")[0].prompt.includes(String.raw`pay() {\n-  check();\n+  BUG(order);`));
    assert.match(repo.read(RULES_PATH), /^- \[ \] @bugs No defect\n[^]*^- \[ \] No `/m);
  });

  it("says which of the user's lines a proposal removes, and no others", async () => {
    const guide = "- No `eval`, and tell the security team about each one that you\n  find.\n  It is audited.\n";
    const repo = Repo.with("- [ ] Other\n", { "CLAUDE.md": guide });
    const [{ warnings }] = await offersIn(repo, "accept", [typedOccurrence("never `eval`")]);
    assert.deepEqual(warnings, [
      "Removes this from CLAUDE.md: - No `eval`, and tell the security team about each one that you find.",
    ]);
    assert.match(repo.read("CLAUDE.md"), /^- No `eval`, anywhere\n\n {2}It is audited\.\n/);
  });

  describe("after a refusal", () => {
    let repo: Repo;
    const scars = (word: string, ...ids: string[]) =>
      ids.map((id): Occurrence => ({ id, source: "scar", text: `no \`${word}\`` }));
    const standing = async (answer: Answer, given: Occurrence[]) => {
      const [{ warnings, isUnwanted }] = await offersIn(repo, answer, given);
      return [warnings.join().replace(/\d{4}-\d\d-\d\d/, "DATE"), isUnwanted];
    };
    const REFUSED = "You refused a rule like this on DATE: No `sleep`";

    beforeEach(async () => {
      repo = Repo.with("- [ ] Other\n");
      assert.deepEqual(await standing("refuse", scars("sleep", "a", "b")), ["", false]);
    });

    it("says so when the same rule comes of new complaints, and not for another rule", async () => {
      assert.deepEqual(await standing("later", scars("sleep", "c", "d")), [REFUSED, true]);
      assert.deepEqual(await standing("later", scars("eval", "e", "f")), ["", false]);
    });

    it("says so when the model finds the same habit behind other words", async () => {
      model.on("groups", ({ groups }) => ({ groups: groups.map((it) => ({ ...it, refused: "R1" })) }));
      assert.deepEqual(await standing("later", scars("wait", "c", "d")), [REFUSED, true]);
    });

    it("lets the user ask for it again, and forgets the refusal once it is accepted", async () => {
      assert.deepEqual(await standing("accept", [typedOccurrence("no `sleep`")]), [REFUSED, false]);
      assert.deepEqual(JSON.parse(repo.read(".git/kanzaki/complaints.json")).refused, []);
    });
  });
});
