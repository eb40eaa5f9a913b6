import assert from "node:assert/strict";
import { tagsAt } from "../../../../src/core/rules/editing/completion";

describe("the tags on offer", () => {
  const all = "!error !warn @diff @state @file @change @forbid @when @bugs @intent";
  const cases = [
    ["- [ ] |", all, ""],
    ["- [ ] ＠s|ta text", all, "＠sta"],
    ["- [ ] |text", all, ""],
    ["- [ ] !warn @| @file text", "@diff @state @forbid @when @bugs @intent", "@"],
    ["1. [ ] @| text @file !warn", "@diff @state @forbid @when @bugs @intent", "@"],
    ["- [ ] !warn @file @bugs @|", "@diff @state @when @intent", "@"],
    ["- [ ] !warn @file @forbid(/a/) @|", "@diff @state @when", "@"],
    ["- [ ] text @|", "", "@"],
    ["- [ ] @forbid(/a !|", "", "!"],
    ["Write to @|", "", "@"],
  ];
  for (const [marked, offered, replaced] of cases) {
    it(`fit the cursor in ${marked}`, () => {
      const line = marked.replace("|", "");
      const { names, start, end } = tagsAt(line, marked.indexOf("|"));
      assert.deepEqual([names.join(" "), line.slice(start, end)], [offered, replaced]);
    });
  }
});
