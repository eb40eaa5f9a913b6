import { itPublishes } from "../../support/forges/every-forge";
import { GitHubServer } from "../../support/forges/github-server";
import { GitLabServer } from "../../support/forges/gitlab-server";
import type { LoopbackForge } from "../../support/forges/loopback-forge";
import type { Repo } from "../../support/repo";

for (const [name, Server, suggestion] of [
  ["GitHub", GitHubServer, "suggestion\n"],
  ["GitLab", GitLabServer, "suggestion:-0+0\n"],
] as const) {
  describe(`publishing on a stand-in for ${name}`, () => {
    let forge: LoopbackForge;
    const open = async (repo: Repo) => (forge = await new Server(repo).start());
    afterEach(() => forge.stop());

    itPublishes(open, { canResolve: true, suggestion });
  });
}
