import assert from "node:assert/strict";
import { kanzaki } from "../support/cli";
import { fileWith, UP_TO_DATE } from "../support/forges/every-forge";
import { GitHubServer } from "../support/forges/github-server";
import { GitLabServer } from "../support/forges/gitlab-server";
import { Answer, TOKEN, type Call, type LoopbackForge } from "../support/forges/loopback-forge";
import { repoWithFeature } from "../support/forges/test-forge";

const RULES = "- [ ] @forbid(/debugger/) No breakpoint\n";
const PUBLISHED = "Published the summary, 2 new threads.\n";
const NOW = { "retry-after": "0" };

const isNewComment = ({ method, url }: Call) => method === "POST" && !url.pathname.endsWith("graphql");

for (const Server of [GitHubServer, GitLabServer]) {
  describe(`kanzaki check --publish, when a ${Server.name} is in trouble`, () => {
    let forge: LoopbackForge;
    let other: LoopbackForge;
    beforeEach(async () => {
      const change = { "a.js": fileWith({ 3: "debugger; // one", 15: "debugger; // two" }) };
      const repo = repoWithFeature(RULES, { "a.js": fileWith({}) }, change);
      repo.git("remote", "add", "origin", repo.root);
      [forge, other] = [await new Server(repo).start(), await new Server(repo).start()];
    });
    afterEach(() => [forge, other].forEach((it) => it.stop()));

    const check = () => kanzaki(forge.repo, ["check", "--publish"], { env: forge.env });
    const counts = async () => Object.values(await forge.read()).map(({ length }) => length);

    it("posts nothing twice after a 502 that did post, and waits out a rate limit", async () => {
      const limits = [new Answer(429, {}, { "retry-after": "1" }), new Answer(403, { message: "Rate limit" }, NOW)];
      forge.intercept = (call, carryOut) =>
        isNewComment(call) ? (limits.shift() ?? (carryOut(), new Answer(502, "Bad Gateway", NOW))) : carryOut();
      const { code, stderr } = await check();
      assert.deepEqual([code, stderr, await counts()], [1, `Waiting 1 s for a rate limit…\n${PUBLISHED}`, [1, 2]]);
    });

    it("finds its comments and a waiver on later pages", async () => {
      for (let index = 0; index < 120; index++) {
        await forge.comment("reader", "Me too");
        forge.notes.push({ id: 1000 + index, by: "reader", body: "Why?", place: { path: "a.js", line: 3 } });
      }
      await check();
      assert.equal((await check()).stderr, `${UP_TO_DATE}\n`);
      await forge.reply("writer", (await forge.read()).threads[1], "/kanzaki dismiss Meant");
      await check();
      const { comments, threads } = await forge.read();
      assert.deepEqual([comments.length, threads.map(({ isResolved }) => isResolved)], [1, [false, true]]);
    });

    it("posts the other threads when one is refused", async () => {
      forge.intercept = (call, carryOut) =>
        /"(new_)?line":3\b/.test(JSON.stringify(call.body ?? "")) ? new Answer(422, {}) : carryOut();
      await check();
      const { comments, threads } = await forge.read();
      assert.deepEqual([threads.map(({ line }) => line), comments[0].includes("`a.js:3`")], [[15], true]);
    });

    for (const [what, answer, warning] of [
      ["redirects elsewhere", () => new Answer(307, {}, { location: other.url }), /where the token is not sent/],
      ["is down", () => new Answer(503, { message: TOKEN }, NOW), /answered 503: …/],
      ["asks for a long wait", () => new Answer(429, {}, { "retry-after": "3000" }), /rate limit of \S+ is used up/],
      ["shows a sign-in page", () => new Answer(200, "Sign in", { "content-type": "text/html" }), /with a web page/],
    ] as const) {
      it(`prints the verdict and gates when it ${what}`, async () => {
        forge.intercept = answer;
        const { code, stdout, stderr } = await check();
        assert.deepEqual([code, other.calls], [1, []]);
        assert.match(stdout, /^Failed: 2 errors/m);
        assert.match(stderr, warning);
      });
    }

    it("follows no link to a next page on another server", async () => {
      const link = `<${other.url}/more?page=2>; rel="next"`;
      forge.intercept = ({ url }, carryOut) =>
        url.searchParams.has("per_page") && !url.searchParams.has("page") ? new Answer(200, [], { link }) : carryOut();
      assert.deepEqual([(await check()).code, other.calls], [1, []]);
    });
  });
}
