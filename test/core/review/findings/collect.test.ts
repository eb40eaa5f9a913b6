import assert from "node:assert/strict";
import { Repo } from "../../../support/repo";
import { reviewOf } from "../../../support/review";

describe("collecting findings", () => {
  it("keeps two in different files whose short ids happen to be the same", async () => {
    const files = { "src/d15/f895.txt": "beta\nalpha\n", "src/d16/f256.txt": "beta\nalpha\n" };
    const { findings } = await reviewOf(Repo.with("- [ ] @forbid(/alpha/) No alpha\n").stage(files));
    assert.deepEqual(
      findings.map(({ id }) => id),
      ["92374c54", "92374c54"],
    );
  });
});
