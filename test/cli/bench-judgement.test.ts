import assert from "node:assert/strict";
import { join } from "node:path";
import { run } from "../support/cli";
import { Fault, type ModelServer, useModel } from "../support/model-server";
import { Repo } from "../support/repo";

describe("npm run bench -- judgement", () => {
  let model: ModelServer;
  useModel((started) => (model = started));

  /** Git is told to fetch from a folder in place of GitHub. */
  function bench() {
    const shop = Repo.empty().commit({ "a.js": "const untouched = 1;\n" });
    shop.commit({
      "a.js": "const untouched = 1;\nBUG(1);\n",
      "b.js": "BUG(2);\n",
      "c.js": "BUG(3);\n",
      "d.js": "BUG(4);\n",
    });
    const [base, head] = shop.git("rev-parse", "HEAD~", "HEAD").split("\n");
    const defect = (path: string) => ({ pullRequest: "shop-7", path, line: 1, defect: "It overcharges." });
    const user = Repo.empty().write({
      "list.json": JSON.stringify([{ repository: "tea/shop", number: 7, base, head }]),
      "defects.json": JSON.stringify([defect("a.js"), defect("z.js")]),
    });
    user.git("config", "--global", `url.${shop.root}.insteadOf`, "https://github.com/tea/shop.git");

    const project = Object.assign(new Repo(join(__dirname, "../..")), { env: user.env });
    const args = ["judgement", "--pull-requests", "list.json", "--defects", "defects.json"];
    return run(project, [process.execPath, "bench/run.mjs", ...args], { env: { ...model.env, INIT_CWD: user.root } });
  }

  it("fetches, reviews and grades, and counts a defect once", async () => {
    const grades = [
      ["serious", "K1"],
      ["serious", null],
      ["serious", "F2"],
      ["wrong", "K2"],
    ].map(([grade, sameAs], index) => ({ finding: `F${index + 1}`, reason: "", grade, sameAs }));
    model.on("grades", () => ({ grades }));

    const { code, stdout, stderr } = await bench();
    assert.equal(code, 0, stderr);
    assert.match(stdout, /found: 1 of 2 known, and 1 new\n.*: 75%\nRequests: 2\n.*: [1-9]\d*\nLongest chain.*: 2\n/);
    assert.match(model.asked("grades")[0].prompt, /^\+BUG\(1\);$[^]*^1 const untouched[^]*It overcharges/m);
    assert.doesNotMatch(model.asked("suspicions")[0].prompt, /overcharges/);
  });

  it("leaves out a review that did not finish, and fails", async () => {
    model.script = () => Fault.status(401);
    const { code, stdout, stderr } = await bench();
    assert.match(stderr, /shop-7 is left out/);
    assert.match(stdout, /measured: 0 of 1/);
    assert.equal(code, 1);
  });
});
