import assert from "node:assert/strict";
import { readFileSync, statSync } from "node:fs";
import { cp } from "node:fs/promises";
import { join } from "node:path";
import { run } from "../support/cli";
import { useModel, type ModelServer } from "../support/model-server";
import { Repo, tempFolder } from "../support/repo";

const PROJECT = join(__dirname, "../..");
const MAX_BYTES = 5_000_000;

/** Packing the project itself would run its build, under the feet of the other tests. */
async function copyToPack(fields = {}): Promise<Repo> {
  const copy = new Repo();
  const manifest = JSON.parse(readFileSync(join(PROJECT, "package.json"), "utf8"));
  for (const name of [...manifest.files, "README.md"]) {
    await cp(join(PROJECT, name), copy.path(name), { recursive: true });
  }
  return copy.write({ "package.json": JSON.stringify({ ...manifest, ...fields, scripts: {} }) });
}

describe("the package", () => {
  let model: ModelServer;
  useModel((server) => (model = server));

  it("reviews with a model once installed elsewhere from its tarball, with nothing to download", async function () {
    this.timeout(120_000);
    const repo = Repo.with("- [ ] No `oops`\n").stage({ "a.js": "oops\n" });
    const [packed, prefix] = [await copyToPack(), tempFolder()];

    const tarball = (await run(packed, ["npm", "pack", "--silent"])).stdout.trim();
    assert.ok(statSync(packed.path(tarball)).size < MAX_BYTES);
    await run(packed, ["npm", "install", "--global", "--offline", "--prefix", prefix, `./${tarball}`]);
    const command = join(prefix, process.platform === "win32" ? "kanzaki.cmd" : "bin/kanzaki");
    const { code, stdout } = await run(repo, [command, "check"], { env: model.env });
    assert.deepEqual([code, stdout.split(" ")[0]], [1, "a.js:1"]);
  });

  it("passes every check of vsce once it has an address, and holds its changelog", async () => {
    const packed = await copyToPack({ repository: "https://github.com/example/example" });
    const vsce = [process.execPath, join(PROJECT, "node_modules/@vscode/vsce/vsce")];
    const { code, stdout, stderr } = await run(packed, [...vsce, "package", "--out", "a.vsix"]);
    assert.equal(code, 0, stderr);
    assert.ok(statSync(packed.path("a.vsix")).size < MAX_BYTES);
    assert.match(stdout, /changelog\.md/);
    // Its other warning is about the number of files, which are the pieces that load lazily.
    assert.doesNotMatch(stdout + stderr, /repository|LICENSE.*not found|activation/);
  });

  it("has an example that finds real faults with no model, and exits 0", async () => {
    const { code, stdout } = await run(new Repo(), [process.execPath, join(PROJECT, "examples/review.mjs")]);
    assert.equal(code, 0);
    assert.deepEqual(stdout.match(/^src\/\S+/gm), ["src/orders.js:9", "src/refunds.js:8", "src/refunds.js:10"]);
  });
});
