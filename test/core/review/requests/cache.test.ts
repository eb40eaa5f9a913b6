import assert from "node:assert/strict";
import { readdirSync, statSync, utimesSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import * as z from "zod/mini";
import { Cache } from "../../../../src/core/storage/cache";
import { Fault, useModel, type ModelServer } from "../../../support/model-server";
import { filler, Repo, tempFolder } from "../../../support/repo";
import { locations, outcomes, reviewOf } from "../../../support/review";

const RULES = "Some facts.\n## Code (*.js)\n- [ ] @state(terms.md) No `oops`\n";

describe("the verdict cache", () => {
  let model: ModelServer;
  let repo: Repo;
  useModel((server) => (model = server));
  beforeEach(async () => {
    repo = Repo.with(RULES, { "terms.md": "term\n" }).stage({ "a.js": "oops\n", "b.js": "fine\n" });
    await reviewOf(repo, model);
    model.requests = [];
  });
  const judged = () =>
    model
      .asked("verdicts")
      .flatMap(({ files }) => files.map(({ path }) => path))
      .filter((path) => path !== "terms.md");

  it("answers an unchanged review with no request, wherever the rule has moved", async () => {
    const result = await reviewOf(repo.write({ ".kanzaki/rules.md": RULES.replace("- [ ]", "\n- [ ] !warn") }), model);
    assert.deepEqual([locations(result), result.findings[0].rule.severity, model.requests], [["a.js:1"], "warn", []]);
  });

  it("asks again about the file that changed, and no other", async () => {
    await reviewOf(repo.stage({ "b.js": "finer\n" }), model);
    assert.deepEqual([judged(), model.requests.length], [["b.js"], 1]);
  });

  const misses: Record<string, () => object | void> = {
    "the rule": () => void repo.write({ ".kanzaki/rules.md": RULES.replace("No", "Never") }),
    "its detail": () => void repo.write({ ".kanzaki/rules.md": `${RULES}  Not even once.\n` }),
    "its context": () => void repo.write({ ".kanzaki/rules.md": RULES.replace("Some", "Other") }),
    "a file that it consults": () => void repo.stage({ "terms.md": "new term\n" }),
    "the model": () => ({ env: { KANZAKI_MODEL: "another" } }),
    "the endpoint": () => ({ env: { KANZAKI_BASE_URL: `${model.url}/other` } }),
    "nothing, when it is bypassed": () => ({ cache: false }),
  };
  for (const [what, change] of Object.entries(misses)) {
    it(`misses after a change to ${what}`, async () => {
      await reviewOf(repo, model, change() ?? {});
      assert.deepEqual(judged(), ["a.js", "b.js"]);
    });
  }

  it("takes a damaged entry for a miss", async () => {
    const folder = repo.path(".git/kanzaki/cache");
    for (const damage of [(text: string) => text.slice(0, 20), (text: string) => text.replaceAll("claims", "x")]) {
      readdirSync(folder).forEach((name) =>
        writeFileSync(join(folder, name), damage(repo.read(`.git/kanzaki/cache/${name}`))),
      );
      assert.deepEqual(locations(await reviewOf(repo, model)), ["a.js:1"]);
    }
    assert.equal(model.asked("verdicts").length, 2);
  });

  it("keeps finished verdicts when the model fails, and never the failure", async () => {
    const small = { env: { KANZAKI_CONCURRENCY: "1", KANZAKI_CONTEXT_TOKENS: "4096" } };
    repo.stage({ "a.js": filler(220, "a"), "b.js": filler(220, "b") });
    model.script = (answer) => (model.requests.length === 1 ? answer : Fault.status(401));
    assert.deepEqual(outcomes(await reviewOf(repo, model, small)), ["not checked"]);

    model.script = (answer) => answer;
    assert.deepEqual(outcomes(await reviewOf(repo, model, small)), ["passed"]);
    assert.deepEqual(judged().slice(2), judged().slice(1, 2));
  });
});

describe("the cache's limits", () => {
  for (const limit of [{ pages: 2 }, { bytes: 25 }]) {
    it(`drop the pages used longest ago, past so many ${Object.keys(limit)}, but none that the review used`, () => {
      const folder = tempFolder();
      const open = () => new Cache(folder, { limits: { pages: 99, bytes: 999, entriesInPage: 9, ...limit } });
      function review(...pages: string[]) {
        const cache = open();
        pages.forEach((page) => cache.set({ page, entry: "key" }, 123));
        cache.save();
        cache.prune();
        return readdirSync(folder);
      }
      assert.deepEqual(review("a", "b", "c"), ["a", "b", "c"]);
      ["a", "b", "c"].forEach((page, age) => utimesSync(join(folder, page), age, age));

      assert.equal(open().get({ page: "a", entry: "key" }, z.number()), 123);
      assert.deepEqual(review("d"), ["a", "d"]);
    });
  }
});

describe("a page of the cache", () => {
  const key = (entry: string) => ({ page: "page", entry });
  const limits = { pages: 99, bytes: 999, entriesInPage: 4 };

  it("opens as one JSON object, and keeps what two reviews add at the same time", () => {
    const folder = new Repo().write({ page: '{"old":0}' }).root;
    const caches = [1, 2].map(() => new Cache(folder));
    caches.forEach((cache, index) => cache.set(key(`new${index}`), 1));
    utimesSync(folder, 0, 0);
    caches.forEach((cache) => cache.save());

    const values = ["old", "new0", "new1"].map((entry) => new Cache(folder).get(key(entry), z.number()));
    assert.deepEqual(values, [0, 1, 1]);
    assert.notEqual(statSync(folder).mtimeMs, 0);
  });

  it("stays small when one entry is replaced again and again", () => {
    const folder = tempFolder();
    for (let value = 0; value < 50; value++) {
      const cache = new Cache(folder, { limits });
      cache.set(key("latest"), value);
      cache.save();
    }
    assert.equal(new Cache(folder).get(key("latest"), z.number()), 49);
    assert.ok(statSync(join(folder, "page")).size < 100);
  });
});
