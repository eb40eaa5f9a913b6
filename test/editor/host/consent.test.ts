import assert from "node:assert/strict";
import { rmSync } from "node:fs";
import { join } from "node:path";
import { saveDailyLimit } from "../../../src/core/models/usage/daily-limit";
import { readUsage } from "../../../src/core/models/usage/log";
import { ownFolder } from "../../../src/core/system/home";
import { kanzaki } from "../../support/cli";
import { ollamaPages } from "../../support/local-pages";
import { Fault, type ModelServer } from "../../support/model-server";
import { filler, Repo } from "../../support/repo";
import { disableChatModel, enableChatModel } from "../support/chat-model";
import { eventually } from "../support/eventually";
import {
  configure,
  expectProblems,
  expectRow,
  open,
  reviewStaged,
  services,
  setEnv,
  useKanzaki,
} from "../support/kanzaki";
import { answering } from "../support/picker";

const RULES = "- [ ] No `alpha`\n- [ ] !warn @forbid(/beta/) No beta\n";
const check = (repo: Repo) => kanzaki(repo, ["check", "--no-emit-feedback"], { env: { ELECTRON_RUN_AS_NODE: "1" } });

describe("where the editor sends code", () => {
  let model: ModelServer;
  useKanzaki((it) => (model = it));
  afterEach(disableChatModel);
  // A later test's server may get the same port.
  afterEach(() => rmSync(join(ownFolder(process.env), "servers"), { recursive: true, force: true }));

  it("is nowhere until the user has chosen, though the editor has a model", async () => {
    setEnv({ KANZAKI_BASE_URL: "" });
    await enableChatModel({ baseUrl: model.url });
    const repo = await open(Repo.with(RULES).stage({ "a.txt": "alpha\nbeta\n" }));

    await answering("Escape", reviewStaged(repo));

    await expectProblems(repo, [".kanzaki/rules.md:1 Warning Not checked: No `alpha`", "a.txt:2 Warning No beta"]);
    await expectRow(/^Incomplete.*\nChoose Model/);
    assert.deepEqual(model.requests, []);
  });

  it("is not asked when no rule needs a model", async () => {
    setEnv({ KANZAKI_BASE_URL: "" });
    const repo = await open(Repo.with("- [ ] @forbid(/beta/) No beta\n\n## Python (*.py)\n- [ ] No `alpha`\n"));

    await reviewStaged(repo.stage({ "a.txt": "alpha\n" }));

    await expectRow(/^Passed/);
  });

  it("lets a command line with no model accept the verdicts, on the same content only", async () => {
    setEnv({ KANZAKI_BASE_URL: "" });
    await enableChatModel({ baseUrl: model.url });
    await configure("kanzaki.provider", "vscode");
    const repo = await open(Repo.with(RULES).stage({ "a.txt": "fine\n" }));
    assert.equal((await check(repo)).code, 2);

    await reviewStaged(repo);
    assert.equal((await check(repo)).code, 0);

    const unseen = await check(repo.stage({ "a.txt": "alpha\n" }));
    assert.equal(unseen.code, 2);
    assert.match(unseen.stdout, /The editor has not reviewed this content/);

    await reviewStaged(repo);
    assert.equal((await check(repo)).code, 1);
  });

  it("is the model that a local server has, whose verdicts the command line accepts too", async () => {
    const repo = Repo.with(RULES).stage({ "a.txt": "fine\n" });
    model.pages = ollamaPages(["qwen"], 16_000);

    await reviewStaged(await open(repo));

    assert.equal(model.requests[0].body.model, "qwen");
    assert.equal((await check(repo)).code, 0);
  });

  it("names a setting, and not its variable, when a value is bad or a request too slow", async () => {
    const repo = await open(Repo.with(RULES).stage({ "a.txt": "fine\n" }));
    await configure("kanzaki.timeout", 0);
    await reviewStaged(repo);
    await expectRow(/kanzaki\.timeout is "0"/);

    await configure("kanzaki.timeout", 1);
    model.script = () => Fault.stall;
    await reviewStaged(repo);
    await expectRow(/or raise kanzaki\.timeout\./);
  });

  describe("at the daily limit", () => {
    beforeEach(() => saveDailyLimit({ tokens: 0 }, process.env));
    afterEach(() => rmSync(join(ownFolder(process.env), "daily-limit.json")));

    it("gets nothing from staging alone, and a review that the user starts", async () => {
      await configure("kanzaki.reviewOnStage", true);
      const repo = await open(Repo.with(RULES).stage({ "first.txt": "beta\n" }));
      await expectRow(/^Not reviewed yet: 1 warning/);

      repo.stage({ "a.txt": "alpha\n" });
      await expectRow(/^Incomplete.*\nChange Daily Limit\nReview Again\n[^]*first.txt:1[^]*daily limit of 0 tokens/);
      assert.equal(model.requests.length, 0);

      await reviewStaged(repo);
      await expectRow(/^Failed: 1 error/);
      assert.equal(readUsage(2, process.env).at(-1)?.feature, "review");
    });
  });

  it("never gets a large review from staging alone", async () => {
    await configure("kanzaki.reviewOnStage", true);
    await configure("kanzaki.askAboveTokens", 2000);
    const repo = await open(Repo.with(RULES).stage({ "first.txt": "beta\n" }));
    await expectProblems(repo, ["first.txt:1 Warning No beta"]);
    await expectRow(/^Not reviewed yet: 1 warning/);

    repo.stage({ "a.txt": filler(2000) });

    const { results } = await services();
    await eventually(() => assert.ok(results.get(repo.root)?.tooLarge));
    await expectRow(/^Incomplete.*\nReview Again\n[^]*first.txt:1[^]*Nothing was sent/);
    assert.deepEqual(model.requests, []);
  });
});
