import assert from "node:assert/strict";
import { Repo } from "../../../support/repo";
import { locations, reviewOf } from "../../../support/review";

describe("an agent's guide that repeats a rule", () => {
  it("breaks it only outside that list item", async () => {
    const guide = [
      ...["1. No `eval` is called", "   - BAD:", "", "     ```js", "     eval(a);", "     ```"],
      ...["* No eval", "is called", "", "  Not even eval(b).", "", "- Start with eval(c)", "", "Then eval(d)."],
    ].join("\n");
    const repo = Repo.with("- [ ] @forbid(/eval/) No eval is called\n");
    const result = await reviewOf(repo.stage({ "CLAUDE.md": guide, "notes.md": "- No eval is called\n" }));
    assert.deepEqual(locations(result), ["CLAUDE.md:12", "CLAUDE.md:14", "notes.md:1"]);
  });
});
