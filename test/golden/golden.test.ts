// The exact requests and results of a few real changes. After a change that is meant, run with UPDATE_GOLDEN=1.
import assert from "node:assert/strict";
import { existsSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { createExample } from "../../examples/create.mjs";
import { connect } from "../../src/core/models/connect";
import { resolveEndpoint } from "../../src/core/models/endpoint";
import { toJson } from "../../src/core/report/json";
import { digest } from "../../src/core/system/digest";
import { useModel, type ModelServer } from "../support/model-server";
import { Repo } from "../support/repo";
import { reviewOf } from "../support/review";

const RULES = `A tool that edits people's files.

## Code (*.ts)

- [ ] No \`rmSync\`
  A file is moved aside first.
- [ ] !warn @state No \`latin1\`
- [ ] @when(/throw /) No \`throw error\`
- [ ] !warn @forbid(/\\.replace\\(/) Text is parsed, not patched

## The change

- [ ] \`writeAtomically\` comes with \`describe(\`
`;

/** A commit of this project, staged. */
function ownCommit(name: string): Repo {
  const repo = Repo.with(RULES);
  const apply = (file: string) => repo.git("apply", "--index", join(__dirname, "changes", file));
  apply(`${name}.before.patch`);
  repo.git("commit", "--quiet", "--message", "Before");
  apply(`${name}.patch`);
  return repo;
}

async function shop(): Promise<Repo> {
  const repo = new Repo();
  await createExample(repo.root);
  return repo;
}

const CASES = {
  shop: { repo: shop, env: {}, verify: false },
  "second-look": { repo: () => ownCommit("lefthook"), env: { KANZAKI_CONCURRENCY: "1" }, verify: true },
  "small-window": { repo: () => ownCommit("revert"), env: { KANZAKI_CONTEXT_TOKENS: "4096" }, verify: false },
};

function cacheKeysOf(repo: Repo): string {
  const folder = repo.path(".git/kanzaki/cache");
  const textOf = (page: string) => readFileSync(join(folder, page), "utf8");
  const keysIn = (page: string) =>
    textOf(page)
      .match(/[0-9a-f]{32}/g)!
      .map((key) => page + key);
  // The context is cached under the id of the base commit, which differs in each run.
  const pages = readdirSync(folder).filter((page) => !textOf(page).includes('"surroundings"'));
  return digest(pages.flatMap(keysIn).sort());
}

describe("a recorded review", () => {
  let model: ModelServer;
  useModel((server) => (model = server));

  for (const [name, { repo: create, env, verify }] of Object.entries(CASES)) {
    it(`sends the same requests and gives the same result: ${name}`, async () => {
      const repo = await create();
      // The server's port would be part of each cache key.
      const recorded = { ...connect(resolveEndpoint({}, { ...model.env, ...env })!), id: "model", name: "model" };
      const result = toJson(await reviewOf(repo, undefined, { model: recorded, verify }));
      const requests = model.requests
        .map(({ prompt, body }) => `${prompt}\n\nSCHEMA\n${JSON.stringify(body.response_format.json_schema)}\n`)
        .sort();
      const parts = [
        `Cache keys: ${cacheKeysOf(repo)}\n`,
        `${JSON.stringify({ ...result, usage: undefined }, null, 2)}\n`,
        ...requests,
      ];

      const separator = `\n${"#".repeat(100)}\n\n`;
      const file = join(__dirname, "recorded", `${name}.txt`);
      const [oldKeys, , ...oldRequests] = existsSync(file) ? readFileSync(file, "utf8").split(separator) : [];
      assert.ok(
        oldKeys !== parts[0] || oldRequests.join() === requests.join(),
        "The requests changed and the cache keys did not, so old verdicts would be used. Raise PROMPT_LAYOUT.",
      );
      if (process.env.UPDATE_GOLDEN) {
        writeFileSync(file, parts.join(separator));
      }
      assert.equal(parts.join(separator), readFileSync(file, "utf8"));
    });
  }
});
