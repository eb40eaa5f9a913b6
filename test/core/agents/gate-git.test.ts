import assert from "node:assert/strict";
import { renameSync, rmSync, symlinkSync, utimesSync } from "node:fs";
import { Repo, tempFolder } from "../../support/repo";
import { Talk } from "./talk";

const BAD = "debugger;\n";
const LINES = "one();\ntwo();\nthree();\nfour();\nfive();\n";

describe("the review gate, however the agent works", () => {
  let repo: Repo;
  let agent: Talk;
  const git = (line: string) => repo.git(...line.split(" "));
  const newAgent = (where = repo) => new Talk(where, { review: true });
  const addWorktree = () => repo.addWorktree("side");
  beforeEach(() => {
    repo = Repo.with("- [ ] @forbid(/debugger/) No debugger is left\n", { "a.js": LINES });
    agent = newAgent();
  });

  describe("with git", () => {
    it("reads a commit on a branch that it has left, and not again when it is merged", async () => {
      repo.write({ "user.js": BAD });
      await agent.prompt();
      await agent.run("git", () => {
        git("switch -qc feature");
        repo.commit({ "b.js": BAD, "user.js": BAD });
        git("switch -q main");
      });
      assert.deepEqual(await agent.blamed(), ["b.js:1 (feature)"]);
      await agent.stop();
      await agent.prompt();
      await agent.run("git", () => git("merge -q feature"));
      assert.deepEqual(await agent.blamed(), []);
    });

    it("reads a commit that was reset away once it comes back", async () => {
      await agent.prompt();
      await agent.run("git", () => repo.commit({ "b.js": BAD }).git("reset", "-q", "--hard", "HEAD~"));
      assert.deepEqual(await agent.blamed(), []);
      await agent.prompt();
      await agent.run("git", () => git("reset -q --hard HEAD@{1}"));
      assert.deepEqual(await agent.blamed(), ["b.js:1"]);
    });

    it("reads what it stashes, and not the user's stash that it pops", async () => {
      repo.write({ "a.js": BAD + LINES }).git("stash", "-q");
      await agent.prompt();
      await agent.run("git", () => {
        repo.write({ "b.js": BAD }).git("stash", "-qu");
        git("stash pop -q stash@{1}");
      });
      assert.deepEqual(await agent.blamed(), ["b.js:1 (stash@{0})"]);
    });

    it("reads an ignored or secret file that it stages", async () => {
      repo.write({ ".gitignore": "out/\n", "out/b.js": BAD, ".env": BAD });
      await agent.prompt();
      await agent.run("git", () => git("add --force out .env"));
      assert.deepEqual(await agent.blamed(), [".env:1", "out/b.js:1"]);
    });

    it("reads files that git is told to overlook", async () => {
      repo.commit({ "b.js": LINES }).write({ "a.js": BAD + LINES });
      git("update-index --skip-worktree a.js");
      git("update-index --assume-unchanged b.js");
      await agent.prompt();
      await agent.shell({ "a.js": BAD + LINES + BAD, "b.js": LINES + BAD });
      assert.deepEqual(await agent.blamed(), ["a.js:7", "b.js:6"]);
      assert.equal(git("ls-files -v a.js b.js").trim(), "S a.js\nh b.js");
    });

    it("reads a turn in which a folder took a file's place, and a link took a folder's", async () => {
      repo.write({ notes: "notes\n", "old/c.js": "c();\n" });
      await agent.prompt();
      rmSync(repo.path("notes"));
      renameSync(repo.path("old"), repo.path("new"));
      symlinkSync(repo.path("new"), repo.path("old"), "junction");
      await agent.shell({ "notes/b.js": BAD });
      assert.deepEqual(await agent.blamed(), ["notes/b.js:1"]);
    });

    it("does not read a branch that the user made just after an interrupted turn's command", async () => {
      await agent.prompt();
      await agent.run("ls", () => undefined);
      git("switch -qc users");
      repo.commit({ "b.js": BAD }).git("switch", "-q", "main");
      await agent.prompt();
      assert.deepEqual(await agent.blamed(), []);
    });

    it("reads what it amends into the user's commit", async () => {
      repo.commit({ "a.js": BAD + LINES });
      await agent.prompt();
      await agent.run("git", () =>
        repo.stage({ "a.js": BAD + LINES + BAD }).git("commit", "-q", "--amend", "--no-edit"),
      );
      assert.deepEqual(await agent.blamed(), ["a.js:7"]);
    });

    it("does not read the user's branch that it checks out and rebases", async () => {
      git("switch -qc users");
      repo.commit({ "a.js": BAD + LINES }).git("switch", "-q", "main");
      repo.commit({ "main.js": BAD });
      await agent.prompt();
      await agent.run("git", () => {
        git("switch -q users");
        git("rebase -q main");
        repo.write({ "a.js": BAD + LINES + BAD });
      });
      assert.deepEqual(await agent.blamed(), ["a.js:7"]);
    });

    for (const command of ["merge --squash users", "cherry-pick main..users", "restore --source=users a.js"]) {
      it(`does not read the user's lines that \`git ${command}\` copies`, async () => {
        git("switch -qc users");
        repo.commit({ "a.js": BAD + LINES }).git("switch", "-q", "main");
        repo.commit({ "main.js": "main();\n" });
        await agent.prompt();
        await agent.run(`git ${command}`, () => git(command));
        await agent.edit("a.js", BAD + LINES + BAD);
        assert.deepEqual(await agent.blamed(), ["a.js:7"]);
      });
    }

    it("reads its own branch that it squashes and deletes", async () => {
      await agent.prompt();
      await agent.run("git", () => repo.git("worktree", "remove", addWorktree().commit({ "b.js": BAD }).root));
      await agent.run("git merge --squash side", () => git("merge --squash side") + git("branch -qD side"));
      assert.deepEqual(await agent.blamed(), ["b.js:1"]);
    });

    it("reads its pushed lines, and not those that it pulls into the same file", async () => {
      const theirs = new Repo();
      repo.git("clone", "--quiet", ".", theirs.root);
      repo.git("remote", "add", "origin", theirs.root);
      await agent.prompt();
      await agent.run("git", () => {
        theirs.commit({ "a.js": BAD + LINES, "theirs.js": BAD });
        repo.commit({ "a.js": LINES + BAD });
        git("pull -q --rebase origin main");
        git("push -q origin HEAD:review");
      });
      assert.deepEqual(await agent.blamed(), ["a.js:7"]);
    });
  });

  describe("in worktrees", () => {
    it("reads its edits in another worktree, and not the user's work there", async () => {
      const linked = addWorktree().write({ "a.js": BAD + LINES, "user.js": BAD });
      await agent.prompt();
      await agent.run(`cd "${linked.root}" && make`, () => linked.write({ "b.js": BAD }));
      await agent.edit(linked.path("a.js"), BAD + LINES + BAD);
      linked.write({ "meanwhile.js": BAD });
      assert.deepEqual(await agent.blamed(), [`${linked.path("a.js")}:7`, `${linked.path("b.js")}:1`]);
    });

    it("reads its shell's lines in a worktree that it visits, whatever the files' times say", async () => {
      const linked = addWorktree().write({ "a.js": BAD + LINES, "user.js": BAD });
      const old = new Repo(tempFolder()).write({ "lib/c.js": BAD });
      await agent.prompt();
      await agent.run(`cd "${linked.root}" && make`, () => {
        linked.git("stash", "-qu");
        linked.git("stash", "pop", "-q");
        linked.write({ "a.js": BAD + LINES + BAD });
        renameSync(old.path("lib"), linked.path("lib"));
      });
      linked.write({ "a.js": `${BAD + LINES + BAD}savedByTheUser();\n` });
      assert.deepEqual(await agent.blamed(), [`${linked.path("a.js")}:7`, `${linked.path("lib/c.js")}:1`]);
    });

    it("reads what it wrote in a worktree before naming it, and what its background job writes there", async () => {
      const linked = addWorktree();
      await agent.prompt();
      await agent.run("./script", () => linked.write({ "b.js": BAD }));
      await agent.run(`cd "${linked.root}" && generate > log 2>&1 &`, () => undefined);
      linked.write({ "c.js": BAD });
      assert.deepEqual(await agent.blamed(), [`${linked.path("b.js")}:1`, `${linked.path("c.js")}:1`]);
    });

    it("tells the user of an inner repository that a command wrote in", async () => {
      git("init -q inner");
      await agent.prompt();
      await agent.run("./script", () => repo.write({ "inner/b.js": BAD }));
      assert.match((await agent.stop()).systemMessage!, /inner changed while the agent ran a command/);
    });

    it("reads what it merged or pushed from a worktree that it made and removed in the turn", async () => {
      const origin = Repo.empty();
      repo.git("remote", "add", "origin", origin.root);
      await agent.prompt();
      await agent.run("git", () => {
        repo.git("worktree", "remove", addWorktree().commit({ "b.js": BAD }).root);
        git("merge -q side");
        repo.git("worktree", "remove", addWorktree().commit({ "c.js": BAD }).root);
        git("push -q origin side");
        git("branch -qD side");
      });
      assert.deepEqual(await agent.blamed(), ["b.js:1", "c.js:1 (origin/side)"]);
    });

    it("tells the user of a worktree that changed during a command which did not name it", async () => {
      const linked = addWorktree();
      await agent.prompt();
      await agent.run("npm test", () => linked.write({ "b.js": BAD }));
      assert.match((await agent.stop()).systemMessage!, /changed while the agent ran a command, and was not reviewed/);
    });

    it("reads an interrupted turn's work in a worktree that the next prompt comes from", async () => {
      const linked = addWorktree();
      await agent.prompt();
      await agent.run(`cd "${linked.root}"`, () => linked.write({ "b.js": BAD }), { isInterrupted: true });
      await agent.send("hook-log-event", { hook_event_name: "UserPromptSubmit", prompt: "Go on.", cwd: linked.root });
      assert.deepEqual(await agent.blamed(), [`${linked.path("b.js")}:1`]);
    });

    it("keeps two agents in two worktrees apart", async () => {
      const linked = addWorktree();
      const other = newAgent(linked);
      await Promise.all([agent.prompt(), other.prompt()]);
      await agent.run(`git -C "${linked.root}" log`, () => other.run("git", () => linked.commit({ "c.js": BAD })));
      await agent.edit("b.js", BAD);
      assert.deepEqual(await Promise.all([agent.blamed(), other.blamed()]), [["b.js:1"], ["c.js:1"]]);
    });
  });

  describe("beside others", () => {
    it("gives each agent its own lines of a file that both wrote", async () => {
      const other = newAgent();
      await agent.prompt();
      await agent.run("echo", () => repo.write({ "a.js": `${LINES}debugger; // first\n` }));
      await other.prompt();
      await other.edit("a.js", `${LINES}debugger; // first\ndebugger; // second\n`);
      assert.deepEqual([await agent.blamed(), await other.blamed()], [["a.js:6"], ["a.js:7"]]);
    });

    it("gives each agent the lines that its shell wrote, also after the other has stashed them or left", async () => {
      const other = newAgent();
      await agent.prompt();
      await other.prompt();
      await agent.run("echo", () => repo.write({ "a.js": `${LINES}debugger; // first\n` }));
      await other.run("./shelve", () => git("stash -q"));
      await other.run("./unshelve", () => git("stash pop -q"));
      await other.run("echo", () => repo.write({ "a.js": `${repo.read("a.js")}debugger; // second\n`, "b.js": BAD }));
      assert.deepEqual(await other.blamed(), ["a.js:7", "b.js:1"]);
      await other.stop();
      await other.send("hook-log-event", { hook_event_name: "SessionEnd" });
      assert.deepEqual(await agent.blamed(), ["a.js:6"]);
    });

    it("still reads its commit once another agent has merged it", async () => {
      const other = newAgent();
      await agent.prompt();
      await agent.run("git", () => {
        git("switch -qc feature");
        repo.commit({ "b.js": BAD }).git("switch", "-q", "main");
      });
      await other.prompt();
      await other.run("git merge feature", () => git("merge -q feature"));
      assert.deepEqual(await agent.blamed(), ["b.js:1"]);
    });

    it("leaves it another agent's edit that had no hook before it", async () => {
      await agent.prompt();
      repo.write({ "b.js": BAD });
      await new Talk(repo).send("hook-post-tool", { tool_name: "Write", tool_input: { file_path: "b.js" } });
      assert.deepEqual(await agent.blamed(), []);
    });

    it("says which files it took for the user's when it takes over a turn", async () => {
      await agent.prompt();
      await agent.shell({ "b.js": BAD });
      await agent.send("hook-log-event", { hook_event_name: "SessionEnd" });
      repo.write({ "b.js": `${BAD}savedByTheUser();\n` });
      const next = newAgent();
      await next.prompt();
      assert.match((await next.stop()).systemMessage!, /count as your edits and were not reviewed, .*: b\.js$/);
    });

    const jobs: [input: object, isLeftRunning: boolean][] = [
      [{ command: "(sleep 9; generate) &" }, true],
      [{ command: "generate", is_background: true }, true],
      [{ command: "make 2>&1 && cat <<'END' > a.c\nint a = b & c;\nEND" }, false],
    ];
    for (const [tool_input, isLeftRunning] of jobs) {
      it(`${isLeftRunning ? "names" : "does not name"} what is written after ${JSON.stringify(tool_input)}`, async () => {
        await agent.prompt();
        await agent.send("hook-post-tool", { tool_name: "Bash", tool_input });
        await agent.stop();
        repo.write({ "made.js": BAD });
        await agent.prompt();
        assert.equal(/written them: made\.js$/.test((await agent.stop()).systemMessage ?? ""), isLeftRunning);
      });
    }

    it("reads what an interrupted command wrote", async () => {
      await agent.prompt();
      await agent.run("generate", () => repo.write({ "b.js": BAD }), { isInterrupted: true });
      await agent.prompt();
      assert.deepEqual(await agent.blamed(), ["b.js:1"]);
    });

    it("says which files it took for the user's after an interruption", async () => {
      await agent.prompt();
      repo.write({ "user.js": BAD });
      await agent.prompt();
      assert.match((await agent.stop()).systemMessage!, /count as your edits and were not reviewed, .*: user\.js$/);
    });

    it("says so too when a background command outlived the turn", async () => {
      await agent.prompt();
      await agent.stop({ background_tasks: [{ id: "1" }] });
      repo.write({ "made.js": BAD });
      await agent.prompt();
      assert.match((await agent.stop()).systemMessage!, /a background command may have written them: made\.js$/);
    });

    it("reads what a subagent wrote after the stop, and not what the user wrote", async () => {
      await agent.prompt();
      await agent.stop();
      await agent.edit("late.js", BAD);
      repo.write({ "user.js": BAD });
      await agent.prompt();
      assert.deepEqual(await agent.blamed(), ["late.js:1"]);
    });

    it("hands a turn with no stop to the next session, once its own is gone", async () => {
      await agent.prompt();
      await agent.run("echo", () => repo.write({ "b.js": BAD }));
      await agent.edit("c.js", BAD);
      repo.write({ "user.js": BAD });
      const next = newAgent();
      await next.prompt();
      assert.match((await next.stop()).systemMessage!, /Another agent's turn here has not ended/);

      await agent.send("hook-log-event", { hook_event_name: "SessionEnd" });
      await next.prompt();
      assert.deepEqual(await next.blamed(), ["b.js:1", "c.js:1"]);
    });

    it("copies few of many untracked files, and still reads each one that the agent changes", async () => {
      repo.write(Object.fromEntries(Array.from({ length: 300 }, (_, index) => [`out/${index}.js`, `${index};${BAD}`])));
      repo.write({ "new.js": BAD });
      await agent.prompt();
      await agent.edit("out/98.js", `98;${BAD}${BAD}`);
      await agent.shell({ "out/99.js": BAD, "new.js": BAD + BAD });
      utimesSync(repo.path("out/97.js"), new Date(), new Date());
      renameSync(repo.path("out/96.js"), repo.path("moved.js"));
      git("add --all");
      assert.deepEqual(await agent.blamed(), ["new.js:2", "out/98.js:2", "out/99.js:1"]);
      assert.match(
        (await agent.stop()).systemMessage!,
        /Not reviewed: moved\.js \(same size.*, out\/97\.js \(same size/,
      );
    });
  });
});
