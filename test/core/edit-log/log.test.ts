import assert from "node:assert/strict";
import { readdirSync, readFileSync, statSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { appendEdit, logFolder, readEdits } from "../../../src/core/edit-log/log";
import { inHunk } from "../../../src/core/watch/navigation/position";
import { targetNow } from "../../../src/core/watch/scars/target";
import { openOperation } from "../../../src/core/watch/stream/operations";
import { filler, Repo } from "../../support/repo";
import { GITHUB_TOKEN } from "../../support/secrets";
import { needsUnix } from "../../support/unix";
import { open, operationsIn, Talk } from "../agents/talk";

describe("the edit log", () => {
  let repo: Repo;
  let agent: Talk;
  let gitDir: string;
  beforeEach(() => {
    repo = Repo.empty();
    agent = new Talk(repo);
    gitDir = repo.path(".git");
  });

  it("keeps the exact bytes, without what the user did between two edits", async () => {
    const versions = ["a\r\n\tb\r\n", "a\r\n\tuser\r\n", "a\r\n\tuser\r\n\xe9"].map((it) => Buffer.from(it, "latin1"));
    await agent.edit("設計/a b.txt", versions[0]);
    repo.write({ "設計/a b.txt": versions[1] });
    await agent.edit("設計/a b.txt", versions[2]);
    await agent.edit("設計/a b.txt", versions[2]);
    await agent.edit("設計/a b.txt", null);

    assert.deepEqual(
      readEdits(gitDir).map(({ before, after }) => [before, after]),
      [
        [versions[2], "absent"],
        [versions[1], versions[2]],
        ["absent", versions[0]],
      ],
    );
  });

  it("records an event that comes twice once, and the same edit made twice twice", async () => {
    const call = { tool_name: "Write", tool_input: { file_path: "a.js" } };
    const twice = (command, hook_event_name) =>
      Promise.all([1, 2].map(() => agent.send(command, { hook_event_name, ...call })));
    for (const round of [1, 2]) {
      repo.write({ "a.js": "old\n" });
      await twice("hook-log-event", "PreToolUse");
      repo.write({ "a.js": "new\n" });
      await twice(round === 1 ? "hook-post-tool" : "hook-log-event", "PostToolUse");
      assert.equal(readEdits(gitDir).length, round);
    }
  });

  it("records each line once when two calls edit a file at the same time", async () => {
    const send = (hook_event_name: string, tool_use_id: string) =>
      agent.send("hook-log-event", {
        hook_event_name,
        tool_use_id,
        tool_name: "Edit",
        tool_input: { file_path: "a.js" },
      });
    await send("PreToolUse", "1");
    await send("PreToolUse", "2");
    for (const start = Date.now(); Date.now() === start;);
    repo.write({ "a.js": "one();\n" });
    await send("PostToolUse", "1");
    repo.write({ "a.js": "one();\ntwo();\n" });
    await send("PostToolUse", "2");
    assert.deepEqual(
      (await operationsIn(repo)).map((it) => it.description),
      ["+ one();", "+ two();"],
    );
  });

  it("claims no diff when no hook ran before the edit", async () => {
    repo.write({ "a.js": "a();\n" });
    await agent.send("hook-post-tool", { tool_name: "Edit", tool_input: { file_path: "a.js" } });
    assert.match((await operationsIn(repo))[0].description, /diff is unknown/);
  });

  it("is private, and holds no secret, even behind a link or a filter", async function () {
    needsUnix(this, "links");
    repo.write({ ".env": "A=hunter1\n", ".gitattributes": "vault.yml filter=git-crypt\n" });
    symlinkSync(".env", repo.path("link.txt"));
    await agent.edit(".env", "A=hunter2\n");
    await agent.edit("link.txt", "A=hunter3\n");
    await agent.edit("vault.yml", "a: hunter4\n");
    await agent.edit("key.js", "`-----BEGIN RSA PRIVATE KEY-----\nhunter5`\n");
    await agent.edit("plain.js", `visible("${GITHUB_TOKEN}");\n`);

    const paths = readdirSync(join(gitDir, "kanzaki"), { recursive: true }).map((it) =>
      join(gitDir, "kanzaki", `${it}`),
    );
    const stored = paths.filter((path) => statSync(path).isFile()).map((path) => readFileSync(path, "utf8"));
    assert.deepEqual(stored.join().match(/hunter|ghp_|visible/g), ["visible"]);
    assert.deepEqual(
      paths.filter((path) => statSync(path).mode & 0o077),
      [],
    );
    assert.equal((await operationsIn(repo)).filter((it) => it.description.includes("holds a secret")).length, 4);
  });

  it("holds no secret that a link names, or that a linked working tree's main one filters", async function () {
    needsUnix(this, "links");
    repo.commit({ "settings.txt": "" }).write({ ".git/info/attributes": "vault.yml filter=git-crypt\n" });
    const linked = new Repo();
    repo.git("worktree", "add", "--quiet", linked.root);
    symlinkSync("settings.txt", linked.path(".env"));
    agent = new Talk(linked);
    await agent.edit(".env", "A=hunter1\n");
    await agent.edit("vault.yml", "a: hunter2\n");
    assert.deepEqual(
      readEdits((await open(linked)).gitDir).map(({ path, after }) => `${path} ${after}`),
      ["vault.yml secret"],
    );
  });

  it("is bounded in number and in size, and skips what it cannot read", async () => {
    const add = (time: number, after: Buffer) =>
      appendEdit(gitDir, {
        time: 1e12 + time,
        agent: "codex",
        session: "s",
        tool: "t",
        path: "a",
        before: "absent",
        after,
      });
    Array.from({ length: 510 }, (_, time) => add(time, Buffer.from("a")));
    assert.deepEqual([readEdits(gitDir).length, readEdits(gitDir).at(-1)?.time], [500, 1e12 + 10]);

    Array.from({ length: 3 }, (_, time) => add(1000 + time, Buffer.alloc(20_000_000)));
    const [damaged, other] = readdirSync(logFolder(gitDir));
    writeFileSync(join(logFolder(gitDir), damaged), '{"version":2}\n');
    await agent.edit("big.txt", Buffer.alloc(2_000_001, "a"));
    const operations = await operationsIn(repo);
    assert.deepEqual([operations.length, operations[0].id], [2, other]);
    assert.match(operations[1].description, /too large/);
  });

  it("describes each operation from its own diff", async () => {
    const body = "export function verify(token) {\n  return true;\n}\n";
    const checked = body.replace("true", "token.exp > now");
    for (const text of [body, checked, checked.replace("  ", "\t"), "\x1b[2Jx();\n", "", null]) {
      await agent.edit("a.js", text);
    }
    assert.deepEqual(
      (await operationsIn(repo)).map(
        ({ tool, added, removed, description }) => `${tool} +${added} -${removed} ${description}`,
      ),
      [
        "Write +3 -0 Added verify",
        "Write +1 -1 + return token.exp > now;",
        "Write +1 -1 Changed only spacing or order",
        "Write +1 -3 Removed verify",
        "Write +0 -1 - \\u{1b}[2Jx();",
        "Write +0 -0 This file is empty.",
      ],
    );
  });

  it("finds where an operation's line is now", async () => {
    const [head, tail] = [filler(3, "head"), filler(3, "tail")];
    repo.write({ "a.js": head + tail });
    await agent.edit("a.js", `${head}mine();\n${tail}`);
    const repository = await open(repo);
    const position = inHunk((await openOperation(repository, (await operationsIn(repo))[0].id))!);
    const placeIn = async (text: string) => {
      repo.write({ "a.js": text });
      const { line, isGone } = await targetNow(repository, position);
      return [line, isGone];
    };

    assert.deepEqual(await placeIn(`a();\r\nb();\r\n${head}    mine();\r\n${tail}`), [6, false]);
    assert.deepEqual(await placeIn(`mine();\n${head}${head}mine();\n${tail}`), [8, false]);
    assert.deepEqual(await placeIn(`${head}${tail}mine();\n`), [7, false]);
    assert.deepEqual(await placeIn(`a();\n${head}other();\n${tail}`), [5, true]);
    assert.equal((await targetNow(repository, position, `\n\n${head}mine();\n`)).line, 6);
    repo.write({ "a.js": null });
    await assert.rejects(targetNow(repository, position), /deleted or renamed/);
  });
});
