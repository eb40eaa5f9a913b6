import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { readEdits } from "../../../src/core/edit-log/log";
import { run } from "../../support/cli";
import { DIST, kizu, runKizu } from "../../support/kizu";
import { Repo } from "../../support/repo";

describe("kizu's hook commands", () => {
  const edit = (hook_event_name: string) =>
    JSON.stringify({
      hook_event_name,
      tool_name: "Write",
      tool_input: { file_path: "a.js", content: "é".repeat(200_000) },
    });

  it("say that they failed, and exit with 0", async () => {
    const repo = Repo.empty().write({ ".git/kanzaki/scars.json": "{" });
    for (const [input, cause] of [
      ["not JSON", /JSON/],
      [edit("PostToolUse"), /scars\.json is damaged/],
    ] as const) {
      const { code, stdout, stderr } = await runKizu(repo, ["hook-post-tool"], { input });
      assert.equal(code, 0);
      assert.deepEqual(JSON.parse(stdout), { systemMessage: stderr.trim() });
      assert.match(stderr, cause);
    }
  });

  it("run in the shells of Gemini CLI and Copilot, which set git's configuration", async () => {
    const env = { GIT_CONFIG_COUNT: "1", GIT_CONFIG_KEY_0: "credential.helper", GIT_CONFIG_VALUE_0: "" };
    const { stdout, stderr } = await runKizu(Repo.empty(), ["scar", "list"], { env });
    assert.equal(stdout + stderr, "0 open scars.\n");
  });

  it("record with no child process and little code, once a scar elsewhere has been told", async () => {
    const repo = Repo.empty().write({ "b.json": "{}\n" });
    await kizu(repo, "scar", "add", "b.json:1", "--ask");
    assert.match((await runKizu(repo, ["hook-post-tool"], { input: "{}" })).stdout, /b\.json:1/);
    await runKizu(repo, ["hook-log-event"], { input: edit("PreToolUse") });

    const report =
      "process.on('exit', () => console.log(JSON.stringify([Object.keys(require.cache), process.moduleLoadList])))";
    repo.write({ "a.js": "a();\n", "report.cjs": report });
    const command = [process.execPath, "--require", "./report.cjs", join(DIST, "kizu.js"), "hook-post-tool"];
    const [files, builtIn] = JSON.parse((await run(repo, command, { input: edit("PostToolUse") })).stdout);

    assert.deepEqual(
      builtIn.filter((name) => /^NativeModule (child_process|crypto|fs\/promises)$/.test(name)),
      [],
    );
    assert.deepEqual(files, [repo.path("report.cjs"), join(DIST, "kizu.js")]);
    assert.ok(readFileSync(files[1]).length < 40_000);
    assert.deepEqual(
      readEdits(repo.path(".git")).map(({ before, after }) => `${before} ${after}`),
      ["absent a();\n"],
    );
  });
});
