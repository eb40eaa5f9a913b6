import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { kanzaki } from "../support/cli";
import { useModel, type ModelServer } from "../support/model-server";
import { Repo } from "../support/repo";

const RULES =
  "Some facts.\n## Code (*.js)\n- [ ] @file No `oops`\n  Not even once.\n- [ ] @forbid(/BAD/) Nothing bad\n## Styles (*.css)\n- [ ] No `red`\n";

describe("seeing before paying", () => {
  let model: ModelServer;
  let repo: Repo;
  useModel((server) => (model = server));
  beforeEach(() => {
    repo = Repo.with(RULES).stage({
      "a.js": "oops BAD\n",
      "a.min.js": "x\n",
      "packed.js": "x;".repeat(900),
      "notes.md": "x\n",
      ".env": "x\n",
    });
  });
  const run = (...args: string[]) => kanzaki(repo, args, { env: model.env });

  it("--preview lists the files, the rules and the requests, and sends and stores nothing", async () => {
    const { code, stdout } = await run("check", "--preview");
    assert.deepEqual(
      [code, model.requests, existsSync(repo.path(".git/kanzaki")), existsSync(repo.path(".kanzaki/reviews"))],
      [0, [], false, false],
    );
    assert.match(stdout, /^reviewed +a\.js\nskipped +a\.min\.js +\(minified file\)$/m);
    assert.match(
      stdout,
      /No `oops` +\(to be asked about 1 file\)\n.*Nothing bad +\(pattern, no model\)\n\nPreview: 1 request, about \d+ tokens in/,
    );
  });

  it("--preview -v shows exactly what is then sent, and afterwards that it is cached", async () => {
    const { stdout } = await run("check", "--preview", "-v");
    await run("check");
    const [{ body }] = model.requests;
    body.messages.forEach(({ content }) => assert.ok(stdout.includes(content)));
    assert.match(
      (await run("check", "--preview")).stdout,
      /No `oops` +\(cached\)[^]*Preview: 0 requests · 1 answer cached/,
    );
  });

  it("rules check warns of a glob that matches nothing, and fails on a format error in any folder", async () => {
    const { code, stdout } = await run("rules", "check");
    assert.equal(code, 0);
    assert.match(
      stdout,
      /^\.kanzaki\/rules\.md:6:12 +warning +No file matches \*\.css.*\n3 rules in 1 file: no format error, 1 warning/,
    );

    repo.write({ "api/.kanzaki/rules.md": "- [ ]\n" });
    const broken = await run("rules", "check");
    assert.equal(broken.code, 1);
    assert.match(broken.stderr, /api\/\.kanzaki\/rules\.md:1:1 .*empty-rule/);
  });

  it("rules for says which rules apply to a file that does not exist yet, and why", async () => {
    const { stdout } = await kanzaki(repo.write({ "src/x": "" }), ["rules", "for", "new.js"], { cwd: "src" });
    assert.match(
      stdout,
      /^src\/new\.js is reviewed[^]*rules\.md:3 +error +No `oops`\n +The path matches \(\*\.js\)\.\n +Not even once[^]*Some facts/,
    );
    assert.doesNotMatch(stdout, /red/);
  });

  it("rules for agrees with the preview about skipped files", async () => {
    const skipped = [...(await run("check", "--preview")).stdout.matchAll(/^skipped +(\S+) +(\(.*\))$/gm)];
    assert.equal(skipped.length, 4);
    for (const [, path, reason] of skipped) {
      assert.ok((await run("rules", "for", path)).stdout.startsWith(`${path} is skipped ${reason}.`), path);
    }
  });
});
