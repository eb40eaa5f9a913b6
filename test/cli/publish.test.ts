import assert from "node:assert/strict";
import { pathToFileURL } from "node:url";
import { kanzaki } from "../support/cli";
import { fileWith, RULES } from "../support/forges/every-forge";
import { GitHubServer } from "../support/forges/github-server";
import { Answer, TOKEN } from "../support/forges/loopback-forge";
import { repoWithFeature } from "../support/forges/test-forge";
import { useModel, type ModelServer } from "../support/model-server";
import { Repo } from "../support/repo";

describe("kanzaki check --publish", () => {
  let model: ModelServer;
  let forge: GitHubServer;
  useModel((started) => (model = started));
  beforeEach(async () => {
    const change = { "a.js": fileWith({ 3: "alpha();" }), ".kanzaki/rules.md": "- [ ] No `beta`\n" };
    forge = await new GitHubServer(repoWithFeature(RULES, { "a.js": fileWith({}) }, change)).start();
  });
  afterEach(() => forge.stop());

  const check = (repo: Repo, args: string[] = [], env: object = forge.env) =>
    kanzaki(repo, ["check", "--publish", ...args], { env: { ...model.env, ...env } });

  it("reviews the request by the base's rules in a shallow clone of the base, and passes once it is waived", async () => {
    const clone = new Repo();
    clone.git("clone", "--quiet", "--depth=1", "--branch=main", pathToFileURL(forge.repo.root).href, ".");

    const first = await check(clone);
    assert.deepEqual([first.code, first.stderr], [1, "Published the summary, 1 new thread.\n"]);
    assert.match(first.stdout, /^a\.js:3 {2}error {2}No `alpha`/);
    assert.equal(model.asked("edits").length, 1);

    await forge.reply("writer", (await forge.read()).threads[0], "/kanzaki dismiss Meant");
    const second = await check(clone);
    assert.equal(second.code, 0);
    assert.match(second.stdout, /^Passed: 0 errors, 0 warnings, 1 dismissed/m);
    assert.doesNotMatch(second.stdout, /a\.js:3/);
  });

  it("prints the verdict and gates when it may not write", async () => {
    forge.intercept = ({ method, url }, carryOut) =>
      method === "GET" || url.pathname.endsWith("graphql") ? carryOut() : new Answer(403, { message: `Not ${TOKEN}` });
    const { code, stdout, stderr } = await check(forge.repo, ["--no-suggestions", "--format", "json"]);
    assert.deepEqual([code, JSON.parse(stdout).conclusion, model.asked("edits").length], [1, "failed", 0]);
    assert.match(stderr, /^warning: The review was not published\. \S+ answered 403: Not …\. Check that the token/m);
  });

  it("gives the job's token neither to a URL nor to a remote on another server", async () => {
    const other = await new GitHubServer(forge.repo).start();
    const clone = Repo.empty();
    clone.git("remote", "add", "origin", `${other.url}/acme/shop.git`);
    const [byUrl, byRemote] = [await check(clone, [`${other.url}/acme/shop/pull/1`]), await check(clone)];
    other.stop();
    assert.match(byUrl.stderr, /Put one in KANZAKI_FORGE_TOKEN/);
    assert.match(byRemote.stderr, /could not be fetched from origin/);
    assert.deepEqual(new Set(other.calls.map(({ authorization }) => authorization)), new Set([undefined]));
  });

  it("takes a URL outside CI, and says on the request that a review was refused", async () => {
    const url = `${forge.url}/acme/shop/pull/1/files`;
    await check(forge.repo, [url], { KANZAKI_FORGE_TOKEN: TOKEN });
    const { code } = await check(forge.repo, [url, "--max-bytes", "1", "--no-cache"], { KANZAKI_FORGE_TOKEN: TOKEN });
    const { comments, threads } = await forge.read();
    assert.deepEqual([code, comments.length, threads.length], [1, 1, 1]);
    assert.match(comments[0], /Kanzaki: Not reviewed/);
  });
});
