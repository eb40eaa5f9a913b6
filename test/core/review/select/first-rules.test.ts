import assert from "node:assert/strict";
import { Repo } from "../../../support/repo";
import { locations, reviewOf, skips } from "../../../support/review";

const RULE = "- [ ] @forbid(/BAD/) Nothing bad\n";
const CHANGE = { ".kanzaki/rules.md": RULE, ".kanzaki/ignore": "b.js\n", "a.js": "BAD\n", "b.js": "BAD\n" };

function request(base: object, change: object, options = {}) {
  const repo = Repo.empty().commit({ "old.js": "x\n", ...base });
  repo.git("tag", "base");
  repo.commit(change).git("tag", "change");
  repo.git("checkout", "--quiet", "base");
  const source = { kind: "range", range: "base...change" } as const;
  return reviewOf(repo, undefined, { source, policyFrom: "base", allowFirstRules: true, ...options });
}

describe("the change that adds the first rules", () => {
  it("is reviewed by them and by its ignore list, without being checked out, and says so", async () => {
    const result = await request({}, CHANGE);
    assert.deepEqual(locations(result), ["a.js:1"]);
    assert.ok(result.notices.includes("There are no rules in base yet, so this change was reviewed by its own."));
  });

  it("may add the file that --rules names", async () => {
    const customRules = { path: "team.md", trusted: true };
    assert.ok(locations(await request({}, { "team.md": RULE, "a.js": "BAD\n" }, { customRules })).includes("a.js:1"));
  });

  it("cannot excuse itself from rules that the base keeps in a subfolder", async () => {
    const change = { ...CHANGE, ".kanzaki/ignore": "*\n", "app/c.js": "BAD\n" };
    assert.deepEqual(locations(await request({ "app/.kanzaki/rules.md": RULE }, change)), ["app/c.js:1"]);
  });

  it("cannot soften or escape a hunt that was asked for", async () => {
    const change = { ...CHANGE, ".kanzaki/rules.md": `${RULE}- [ ] !warn @bugs No defect\n` };
    const result = await request({}, change, { bugs: true });
    assert.equal(skips(result)["b.js"], undefined);
    assert.deepEqual(
      result.rules.map(({ rule }) => [rule.kind === "bugs", rule.severity]),
      [
        [false, "error"],
        [true, "error"],
      ],
    );
  });

  it("is refused where that is not allowed, and so is a change that adds none", async () => {
    await assert.rejects(request({}, CHANGE, { allowFirstRules: false }), /There is no .kanzaki\/rules.md in base/);
    await assert.rejects(request({}, { "a.js": "BAD\n" }), /There is no .kanzaki\/rules.md in base/);
  });
});
