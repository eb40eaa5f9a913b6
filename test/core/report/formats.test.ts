import assert from "node:assert/strict";
import { renderMarkdown, summaryMarkdown } from "../../../src/core/report/markdown";
import { toSarif } from "../../../src/core/report/sarif";
import { Repo } from "../../support/repo";
import { reviewOf } from "../../support/review";

describe("the formats", () => {
  it("markdown cuts a long list to fit, keeps the errors, and counts the rest", async () => {
    const repo = Repo.with("- [ ] !warn @forbid(/meh/) No meh\n- [ ] @forbid(/BAD/) Nothing bad\n");
    const files = Array.from({ length: 40 }, (_, n) => [`f${n}.js`, "meh\n"]);
    const result = await reviewOf(repo.stage({ ...Object.fromEntries(files), "z.js": "BAD\n" }));
    const text = renderMarkdown(result, { maxLength: 1000, linkTo: ({ path }) => `http://forge/a b/${path}` });

    assert.ok(text.length <= 1000);
    assert.ok(text.includes("[`z.js:1`](<http://forge/a%20b/z.js>)"));
    assert.equal(text.match(/^- \*\*/gm).length + Number(/^- (\d+) more/m.exec(text)[1]), 41);
    assert.equal(summaryMarkdown(result).match(/^- \*\*/gm).length, 41);
  });

  it("sarif succeeds when only a warning was not checked, and still names it", async () => {
    const repo = Repo.with("- [ ] !warn Names are clear\n").stage({ "a.js": "x\n" });
    const [invocation] = toSarif(await reviewOf(repo), "1").runs[0].invocations;
    assert.equal(invocation.executionSuccessful, true);
    assert.match(invocation.toolExecutionNotifications[0].message.text, /^Not checked: Names are clear/);
  });
});
