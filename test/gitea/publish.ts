// `npm run test:gitea` publishes on a real Gitea: the one on PATH, or else conda-forge's.
import assert from "node:assert/strict";
import { kanzaki } from "../support/cli";
import { itPublishes, UP_TO_DATE } from "../support/forges/every-forge";
import { Gitea } from "../support/forges/gitea";
import { repoWithFeature, runJob } from "../support/forges/test-forge";
import { provideProgram } from "../support/provide-program";
import { Repo } from "../support/repo";

const RULES = "- [ ] @forbid(/debugger/) No breakpoint\n";
const WORKFLOW = 'on: pull_request\njobs: { review: { runs-on: test, steps: [{ run: "true" }] } }\n';

describe("publishing on a real Gitea", () => {
  let gitea: Gitea;
  before(async () => {
    gitea = await Gitea.start((await provideProgram("gitea")) ?? assert.fail("There is no Gitea to test on."));
  });
  after(() => gitea?.stop());

  itPublishes((repo) => gitea.open(repo), { canResolve: false, suggestion: "diff\n-alpha();\n+" });

  it("finds its comments after a long discussion", async () => {
    const pull = await gitea.open(repoWithFeature(RULES, {}, { "a.js": "debugger;\n" }));
    for (let index = 0; index < 51; index++) {
      await pull.comment("reader", `Comment ${index}`);
      await pull.api("reader", "POST pulls/1/reviews", { event: "COMMENT", body: `Review ${index}` });
    }
    await runJob(pull);
    assert.equal((await runJob(pull)).report, UP_TO_DATE);
  });

  it("shows a rule, a path and a line as text, and notifies nobody whom they name", async () => {
    const active = "@reader #1 ![x](x.png) <img src=x.png> [y](/y) </details>";
    const rules = `- [ ] @forbid(/debugger/) Ask ${active}\n`;
    const pull = await gitea.open(repoWithFeature(rules, {}, { "` @reader.js": `debugger; // \` ${active}\n` }));
    await runJob(pull);
    const { comments, threads } = await pull.read();
    for (const text of [comments[0], threads[0].body]) {
      const html = await gitea.render(text, pull.repository);
      assert.match(html, /@reader<\/code>/);
      assert.doesNotMatch(html.replace(/<a href="[^"]*#issuecomment-\d+"/, ""), /<(a|img)\b/);
    }
    assert.match(await gitea.render(active, pull.repository), /<a [^]*<img /);
    assert.deepEqual(await pull.api("reader", "GET notifications"), []);
  });

  it("fetches and comments with a job's own token, and takes a waiver only from a known writer", async () => {
    const repo = repoWithFeature(RULES, { ".gitea/workflows/review.yml": WORKFLOW }, { "a.js": "debugger;\n" });
    const pull = await gitea.open(repo, { organization: "acme" });
    const env = await pull.takeJob("test");
    const clone = Repo.empty();
    clone.git("remote", "add", "origin", pull.url);
    const check = () => kanzaki(clone, ["check", "--publish"], { env });

    const first = await check();
    assert.deepEqual([first.code, first.stderr], [1, "Published the summary, 1 new thread.\n"]);
    const waiver = `/kanzaki dismiss ${/\[(\w{8})\]/.exec(first.stdout)![1]} Meant`;
    await pull.comment("reader", waiver);
    assert.equal((await check()).code, 1);

    // Now the reader can be assigned, like a writer.
    const readers = { name: "readers", permission: "read", units: ["repo.code", "repo.pulls"] };
    const team = await gitea.api("writer", "POST orgs/acme/teams", { ...readers, includes_all_repositories: true });
    await gitea.api("writer", `PUT teams/${team.id}/members/reader`);
    assert.match((await check()).stdout, /A waiver by reader does not count[^]*^Failed/m);

    await gitea.api("writer", `DELETE teams/${team.id}`);
    await pull.comment("writer", waiver);
    assert.equal((await check()).code, 0);
  });
});
