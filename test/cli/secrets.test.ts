import assert from "node:assert/strict";
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { kanzaki } from "../support/cli";
import { kizu } from "../support/kizu";
import { useModel, type ModelServer } from "../support/model-server";
import { Repo } from "../support/repo";
import { GITHUB_TOKEN } from "../support/secrets";

/** All that Kanzaki has stored in a repository. */
function stored(repo: Repo): string {
  return [".kanzaki", ".git/kanzaki"]
    .flatMap((folder) => readdirSync(repo.path(folder), { recursive: true, withFileTypes: true }))
    .filter((item) => item.isFile())
    .map((item) => readFileSync(join(item.parentPath, item.name), "utf8"))
    .join();
}

describe("secrets", () => {
  let model: ModelServer;
  useModel((server) => (model = server));

  it("keeps a token out of every request, output and stored file, and still finds it", async () => {
    const repo = Repo.with("- [ ] @forbid(/ghp_/) No token\n- [ ] No `github token`\n");
    repo.stage({ "a.js": `const auth = "${GITHUB_TOKEN}";\n` });
    const run = async (...args: string[]) => (await kanzaki(repo, args, { env: model.env })).stdout;

    const { findings } = JSON.parse(await run("check", "--format", "json"));
    assert.deepEqual(
      findings.map(({ line, quote }) => [line, quote]),
      Array(2).fill([1, 'const auth = "[masked github token]";']),
    );
    const outputs = [
      await run("check"),
      await run("check", "--format", "github"),
      await run("check", "--format", "sarif"),
      await run("check", "--preview", "-v", "--no-cache"),
      await run("dismiss", findings[0].id, "--reason", `${GITHUB_TOKEN} is revoked`),
      await kizu(repo, "scar", "add", "a.js:1", "--ask"),
      await kizu(repo, "scar", "list"),
    ];
    assert.match(stored(repo), /is revoked/);
    assert.ok(![...outputs, model.sent, stored(repo)].join().includes(GITHUB_TOKEN.slice(4, 20)));
  });

  it("sends no file that is named as a store of secrets", async () => {
    const names = ["secrets.yaml", "config/secrets.prod.yml", "prod.tfvars", "a.auto.tfvars.json", "kubeconfig"];
    names.push("dev.kubeconfig", ".vault-token", "client_secret_1.json", "app.env.local", ".env.php");
    const repo = Repo.with("- [ ] No `oops`\n").stage(Object.fromEntries(names.map((name) => [name, "swordfish\n"])));
    await kanzaki(repo.stage({ "prod.tfvars.example": "shown\n" }), ["check"], { env: model.env });
    assert.match(model.sent, /shown/);
    assert.doesNotMatch(model.sent, /swordfish/);
  });

  it("sends no file with an encrypting filter, wherever that is named, though it is not installed", async () => {
    const filter = { ".gitattributes": "prod.yml filter=git-crypt\n" };
    const secret = { "prod.yml": "swordfish\n" };
    const repos = [
      Repo.with("- [ ] No `oops`\n", filter).stage(secret),
      Repo.with("- [ ] No `oops`\n").write(filter).stage(secret),
      Repo.with("- [ ] No `oops`\n", { ...filter, ...secret }).stage({ ".gitattributes": null, "prod.yml": null }),
      Repo.with("- [ ] No `oops`\n", { ...filter, ...secret }).stage({ "prod.yml": null, "b.yml": "swordfish\n" }),
      Repo.with("- [ ] @state(prod.yml) No `oops`\n", { ...filter, ...secret }),
    ];
    for (const repo of repos) {
      assert.equal((await kanzaki(repo.stage({ "a.js": "shown\n" }), ["check"], { env: model.env })).code, 0);
    }
    assert.equal(model.asked("verdicts").length, repos.length);
    assert.doesNotMatch(model.sent, /swordfish/);
  });
});
