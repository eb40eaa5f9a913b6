// `npm run test:gitea` publishes on a real Gitea: the one on PATH, or else conda-forge's.
import { itPublishes } from "../support/forges/every-forge";
import { Gitea } from "../support/forges/gitea";
import { provideProgram } from "../support/provide-program";

describe("publishing on a real Gitea", () => {
  let gitea: Gitea;
  before(async function () {
    this.timeout(300_000);
    gitea = await Gitea.start((await provideProgram("gitea")) ?? this.skip());
  });
  after(() => gitea?.stop());

  itPublishes((repo) => gitea.open(repo), { canResolve: false, suggestion: "diff\n-alpha();\n+" });
});
