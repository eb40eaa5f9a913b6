import assert from "node:assert/strict";
import { kanzaki } from "../support/cli";
import { Repo } from "../support/repo";

describe("a checklist that was pasted in", () => {
  const rules = "* [ ] @forbid(/console/) No console\nis left in !warn\n\n## Uses of now()\n\n- Time is injected\n";

  it("is reviewed by its whole rules, with a notice of its plain list", async () => {
    const { code, stdout, stderr } = await kanzaki(Repo.with(rules).stage({ "a.js": "console.log(1);\n" }), ["check"]);
    assert.equal(code, 0);
    assert.match(stdout, /No console is left in\b[^]*0 errors, 1 warning/);
    assert.match(stdout + stderr, /\.kanzaki\/rules\.md:6: A list item with no checkbox.*<!-- background -->/);
  });

  it("has its plain list named by rules check", async () => {
    const { code, stdout } = await kanzaki(Repo.with(rules), ["rules", "check"]);
    assert.equal(code, 0);
    assert.match(stdout, /^\.kanzaki\/rules\.md:6:1 +warning .*\[plain-list\]\n1 rule in 1 file: .* 1 warning/);
  });
});
