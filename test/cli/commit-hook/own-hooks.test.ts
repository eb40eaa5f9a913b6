import assert from "node:assert/strict";
import { existsSync, readdirSync, rmSync, symlinkSync } from "node:fs";
import { Repo } from "../../support/repo";
import { needsUnix } from "../../support/unix";
import { assertBothRun, commit, HOOK, hooked, OLD_BLOCK, OLD_WRAPPER, project, RULES, writeScripts } from "./commits";

const DISPATCHER = '#!/bin/sh\ncase ${0##*/} in pre-commit) touch ran ;; commit-msg) echo "Message hook" ;; esac\n';

describe("kanzaki init --hook, beside the user's own hook", () => {
  before(function () {
    needsUnix(this, "links");
  });

  const linked: Record<string, Record<string, string>> = {
    "dispatches on its name": { "tools/run": DISPATCHER },
    "runs the folder that is named after it": {
      "tools/run": '#!/bin/sh\nfind "$0.d" -type f -exec {} \\;\n',
      [`${HOOK}.d/a`]: "#!/bin/sh\ntouch ran\n",
    },
    "finds the root and its siblings from its path": {
      "tools/run": '#!/bin/sh\n. "$(dirname "$0")/.settings"\ntouch "$(dirname "$0")/../../$marker"\n',
      ".git/hooks/.settings": "marker=ran\n",
    },
    "follows its own link, in another language": {
      "tools/run": '#!/usr/bin/env node\nif (process.argv[1].endsWith("/pre-commit")) require("./task.js");\n',
      "tools/task.js": 'require("fs").writeFileSync("ran", "");\n',
    },
  };
  for (const [name, scripts] of Object.entries(linked)) {
    it(`keeps a link to a script that ${name}`, async () => {
      const repo = writeScripts(project(), scripts);
      symlinkSync("../../tools/run", repo.path(HOOK));
      await assertBothRun(await hooked(repo));
      assert.equal(repo.read("tools/run"), scripts["tools/run"]);
      assert.ok(!readdirSync(repo.path(".git")).some((it) => it.startsWith("hooks.")));
    });
  }

  it("keeps the exit code of a hook in another language, and the file that it writes beside itself", async () => {
    const script = '#!/usr/bin/env node\nrequire("fs").writeFileSync(`${__dirname}/log`, "x");\nprocess.exit(3);\n';
    const repo = await hooked(writeScripts(project(), { [HOOK]: script }));
    assert.equal((await commit(repo, { "a.js": "fine\n" })).code, 1);
    assert.equal(repo.read(".git/hooks/log"), "x");
  });

  for (const isLink of [false, true]) {
    it(`reviews once when another hook is a link to this ${isLink ? "link" : "script"}`, async () => {
      const repo = writeScripts(project(), { [isLink ? ".git/hooks/run" : HOOK]: DISPATCHER });
      if (isLink) symlinkSync("run", repo.path(HOOK));
      symlinkSync("pre-commit", repo.path(".git/hooks/commit-msg"));
      const { output } = await commit(await hooked(repo), { "a.js": "fine\n" });
      assert.deepEqual(output.match(/Passed|Message hook/g), ["Passed", "Message hook"]);
    });
  }

  it("repairs a hook that version 0.1.0 renamed", async () => {
    const repo = writeScripts(project(), { [HOOK]: OLD_WRAPPER, "tools/run": DISPATCHER });
    symlinkSync("../../tools/run", repo.path(`${HOOK}.before-kanzaki`));
    await assertBothRun(await hooked(repo));
  });
});

describe("the commit hook", () => {
  const assertStops = async (repo: Repo) =>
    assert.match((await commit(repo, { "src/a.js": "BAD\n" })).output, /src\/a\.js:1 +error/);

  it("runs in a sparse checkout that leaves out the rules, once the hook of 0.1.0 is upgraded", async function () {
    needsUnix(this, "sh");
    const repo = writeScripts(Repo.with(RULES, { "src/b.js": "" }), { [HOOK]: `#!/bin/sh\n${OLD_BLOCK}` });
    repo.git("sparse-checkout", "set", "--cone", "src");
    assert.ok(!existsSync((await hooked(repo)).path(".kanzaki")));
    await assertStops(repo);
  });

  it("runs with rules in a subfolder only, also when git ignores them", async () => {
    const repo = await hooked(Repo.empty().commit({ "src/.kanzaki/rules.md": RULES }));
    assert.ok(!existsSync(repo.path(".kanzaki")));
    await assertStops(repo);
    repo.write({ ".gitignore": ".kanzaki/\n" }).git("rm", "--cached", "src/.kanzaki/rules.md");
    await assertStops(repo);
  });

  it("asks for rules that were deleted on disk only", async () => {
    const repo = await hooked(Repo.empty().commit({ "src/.kanzaki/rules.md": RULES }));
    rmSync(repo.path("src/.kanzaki"), { recursive: true });
    assert.match((await commit(repo, { "src/a.js": "BAD\n" })).output, /git add src\/\.kanzaki\/rules\.md/);
  });

  it("is silent, from a global folder, in a repository with no rules", async () => {
    const [repo, other] = [Repo.with(RULES), Repo.empty().write({ ".kanzaki/reviews/old.md": "" })];
    const folder = new Repo().path("my hooks");
    [repo, other].forEach((it) => it.git("config", "--global", "core.hooksPath", folder));
    await assertStops(await hooked(repo));
    const { code, output } = await commit(other, { "a.js": "BAD\n" });
    assert.equal(code, 0);
    assert.match(output, /^\[main [^\n]*\n( .*\n)*$/);
  });

  it("stops only a repository with rules once Kanzaki is gone", async () => {
    const repo = Repo.with(RULES);
    repo.git("config", "core.hooksPath", "tools/hooks");
    const PATH = repo.env
      .PATH!.split(":")
      .filter((folder) => !existsSync(`${folder}/kanzaki`))
      .join(":");
    assert.equal((await commit(await hooked(repo), { "a.js": "fine\n" }, { PATH })).code, 1);
    assert.equal((await commit(repo, { ".kanzaki/rules.md": null }, { PATH })).code, 0);
  });
});
