import assert from "node:assert/strict";
import { openProject } from "../../../../src/core/git/repository";
import { connect } from "../../../../src/core/models/connect";
import { resolveEndpoint } from "../../../../src/core/models/endpoint";
import { reviewUnlessLarge, type Estimate } from "../../../../src/core/review/run/confirm-large-review";
import { useModel, type ModelServer } from "../../../support/model-server";
import { filler, Repo } from "../../../support/repo";
import { outcomes } from "../../../support/review";

describe("a review that may be too large", () => {
  let server: ModelServer;
  useModel((it) => (server = it));

  async function reviewWithin(repo: Repo, holdAbove: number) {
    let held: Estimate | undefined;
    const result = await reviewUnlessLarge({
      project: await openProject(repo.root, { env: repo.env }),
      source: { kind: "staged" },
      model: connect(resolveEndpoint({}, server.env)!),
      holdAbove,
      onHeld: (estimate) => (held = estimate),
    });
    return { result, held };
  }

  it("sends nothing until its estimate is allowed, and then counts only what is not cached", async () => {
    const repo = Repo.with("- [ ] No `alpha`\n- [ ] @forbid(/beta/) No beta\n");
    repo.stage({ "a.txt": filler(1000), "b.txt": "beta\n" });

    const { result, held } = await reviewWithin(repo, 5000);
    assert.deepEqual(outcomes(result), ["not checked", "failed"]);
    assert.deepEqual([server.requests, result.usage.requests, held!.files], [[], 0, 2]);

    const allowed = await reviewWithin(repo, held!.inputTokens);
    assert.deepEqual([outcomes(allowed.result), allowed.held], [["passed", "failed"], undefined]);
    assert.equal(server.requests.length, held!.requests);

    const again = await reviewWithin(repo.stage({ "b.txt": "fine\n" }), 5000);
    assert.deepEqual(outcomes(again.result), ["passed", "passed"]);
  });
});
