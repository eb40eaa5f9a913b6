import assert from "node:assert/strict";
import { openProject } from "../../../../src/core/git/repository";
import { connect } from "../../../../src/core/models/connect";
import { resolveEndpoint } from "../../../../src/core/models/endpoint";
import { reviewJob, type Estimate } from "../../../../src/core/review/run/job";
import { trackReview } from "../../../../src/core/review/run/state";
import { useModel, type ModelServer } from "../../../support/model-server";
import { filler, Repo } from "../../../support/repo";
import { outcomes } from "../../../support/review";

describe("a review that may be too large", () => {
  let server: ModelServer;
  useModel((it) => (server = it));

  async function reviewWithin(repo: Repo, askAboveTokens: number, confirmed?: Estimate) {
    const project = await openProject(repo.root, { env: repo.env });
    const model = connect(resolveEndpoint({}, server.env)!);
    const source = { kind: "staged" } as const;
    const { result, tooLarge } = await trackReview(
      { root: repo.root, source, signal: new AbortController().signal },
      (context) => reviewJob({ project, source, model, askAboveTokens, confirmed }, context),
      () => {},
    );
    return { result: result!, tooLarge };
  }

  it("sends nothing until its estimate is allowed, and then counts only what is not cached", async () => {
    const repo = Repo.with("- [ ] No `alpha`\n- [ ] @forbid(/beta/) No beta\n");
    repo.stage({ "a.txt": filler(1000), "b.txt": "beta\n" });

    const { result, tooLarge } = await reviewWithin(repo, 5000);
    assert.deepEqual(outcomes(result), ["not checked", "failed"]);
    assert.deepEqual([server.requests, result.usage.requests, tooLarge!.files], [[], 0, 2]);

    const allowed = await reviewWithin(repo, 5000, tooLarge);
    assert.deepEqual([outcomes(allowed.result), allowed.tooLarge], [["passed", "failed"], undefined]);
    assert.equal(server.requests.length, tooLarge!.requests);

    const again = await reviewWithin(repo.stage({ "b.txt": "fine\n" }), 5000);
    assert.deepEqual(outcomes(again.result), ["passed", "passed"]);
  });
});
