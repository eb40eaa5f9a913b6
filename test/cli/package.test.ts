import assert from "node:assert/strict";
import { cpSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { run } from "../support/cli";
import { useModel, type ModelServer } from "../support/model-server";
import { Repo, tempFolder } from "../support/repo";

const PROJECT = join(__dirname, "../..");

describe("the package", () => {
  let model: ModelServer;
  useModel((server) => (model = server));

  it("reviews with a model once installed elsewhere from its tarball, with nothing to download", async function () {
    this.timeout(120_000);
    const repo = Repo.with("- [ ] No `oops`\n").stage({ "a.js": "oops\n" });
    const [packed, prefix] = [new Repo(), tempFolder()];
    // Packing the project itself would run its build, under the feet of the other tests.
    const manifest = JSON.parse(readFileSync(join(PROJECT, "package.json"), "utf8"));
    manifest.files.forEach((name) => cpSync(join(PROJECT, name), packed.path(name), { recursive: true }));
    packed.write({ "package.json": JSON.stringify({ ...manifest, scripts: {} }) });

    const tarball = (await run(packed, ["npm", "pack", "--silent"])).stdout.trim();
    await run(packed, ["npm", "install", "--global", "--offline", "--prefix", prefix, `./${tarball}`]);
    const command = join(prefix, process.platform === "win32" ? "kanzaki.cmd" : "bin/kanzaki");
    const { code, stdout } = await run(repo, [command, "check"], { env: model.env });
    assert.deepEqual([code, stdout.split(" ")[0]], [1, "a.js:1"]);
  });

  it("has an example that finds real faults with no model, and exits 0", async () => {
    const { code, stdout } = await run(new Repo(), [process.execPath, join(PROJECT, "examples/review.mjs")]);
    assert.equal(code, 0);
    assert.deepEqual(stdout.match(/^src\/\S+/gm), ["src/orders.js:9", "src/refunds.js:8", "src/refunds.js:10"]);
  });
});
