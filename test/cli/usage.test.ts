import assert from "node:assert/strict";
import { recordUsage } from "../../src/core/models/usage/log";
import { kanzaki } from "../support/cli";
import { useModel, type ModelServer } from "../support/model-server";
import { filler, Repo } from "../support/repo";

const RULES = "- [ ] @file No `oops`\n  ```js bad\n  oops\n  ```\n";

describe("kanzaki usage", () => {
  let model: ModelServer;
  useModel((server) => (model = server));

  it("adds up commands that ran at the same time, by day and by feature", async () => {
    const repo = Repo.with(RULES).stage({ "a.js": "fine\n" });
    const commands = [
      ["check", "--no-cache"],
      ["check", "--no-cache"],
      ["rules", "test"],
      ["status", "--test"],
    ];
    await Promise.all(commands.map((args) => kanzaki(repo, args, { env: model.env })));
    recordUsage("gate", { inputTokens: 50_000, outputTokens: 1000, usd: 0.25 }, repo.env);

    const { stdout } = await kanzaki(repo, ["usage"]);
    assert.match(stdout, /^Day +Requests +Tokens in +Tokens out +Cost\n\d{4}-\d\d-\d\d /);
    assert.match(stdout, /^review +2 +200 +20 +unpriced$/m);
    assert.match(stdout, /^rules-test +1 +100 +10 +unpriced$/m);
    assert.match(stdout, /^model-test +1 /m);
    assert.match(stdout, /^gate +1 +50,000 +1,000 +\$0\.25\nTotal +5 +50,400 +1,040 +\$0\.25 \+ unpriced$/m);
  });

  it("sets each limit apart, and refuses what is no number", async () => {
    const repo = new Repo();
    await kanzaki(repo, ["usage", "--limit-usd", "12.5"]);
    const refused = await kanzaki(repo, ["usage", "--limit-usd", "1", "--limit-tokens", "2M"]);
    assert.deepEqual([refused.code, refused.stderr.includes('"2M" is not a daily limit')], [1, true]);
    assert.match((await kanzaki(repo, ["usage", "--limit-tokens", "0"])).stdout, / of \$12\.50,.*\n +0 of 0 tokens/);
  });
});

describe("the cost in a preview", () => {
  it("is money for a model with a price", async () => {
    const repo = Repo.with(RULES).stage({ "a.js": filler(1000) });
    const { stdout } = await kanzaki(repo, ["check", "--preview", "--model", "gpt-5.4", "--api-key", "unused"]);
    const [, tokensIn, tokensOut, usd] = /about (\d+) tokens in and (\d+) out, about \$([\d.]+) ·/.exec(stdout)!;
    assert.equal(usd, ((2.5 * Number(tokensIn) + 15 * Number(tokensOut)) / 1e6).toFixed(2));
  });
});
