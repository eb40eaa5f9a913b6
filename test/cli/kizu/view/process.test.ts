import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import {
  chmodSync,
  existsSync,
  mkdirSync,
  openSync,
  readdirSync,
  readFileSync,
  renameSync,
  rmSync,
  writeSync,
} from "node:fs";
import { join } from "node:path";
import { readStore } from "../../../../src/core/watch/baseline/store";
import { manyFiles, nestedRepo } from "../../../core/watch/watching";
import { eventually } from "../../../editor/support/eventually";
import { runKizu } from "../../../support/kizu";
import { useModel, type ModelServer } from "../../../support/model-server";
import { Repo, tempFolder } from "../../../support/repo";
import { KIZU, preloading, useTmux, type Tmux } from "../../../support/tmux";

const onLinux = process.platform === "linux" ? it : it.skip;
const watchersOf = (repo: Repo) => readStore({ gitDir: repo.path(".git") } as any)!.watchers;

describe("the terminal after kizu", () => {
  const open = useTmux();
  const modes = (tmux: Tmux) => tmux.variable("alternate_on} #{cursor_flag} #{mouse_any_flag} #{wrap_flag");
  const signal = (name: string) => (_: Tmux, pid: number) => process.kill(pid, name);
  const ways: [string, number, (tmux: Tmux, pid: number) => unknown][] = [
    ["q", 0, (tmux) => tmux.press("q")],
    ["Ctrl+C", 130, (tmux) => tmux.press("C-c")],
    ["SIGTERM", 143, signal("SIGTERM")],
    ["SIGHUP", 129, signal("SIGHUP")],
    ["a crash", 1, signal("SIGUSR2")],
  ];

  it(`is as it was after ${ways.map(([way]) => way).join(", ")}`, async () => {
    const runs = ways.map(async ([way, code, leave]) => {
      const repo = Repo.empty();
      const program = preloading('process.on("SIGUSR2", () => { throw new Error("A bug"); });');
      const script = 'old=$(stty -g); "$@"; code=$?; [ "$old" = "$(stty -g)" ] && echo "restored $code"; read x';
      const tmux = open(repo, { command: ["sh", "-c", script, "-", ...program] });
      await tmux.shows(/FOLLOWING/);
      assert.equal(modes(tmux), "1 0 1 0");
      leave(tmux, watchersOf(repo)[0].pid);
      const screen = await tmux.shows(new RegExp(`restored ${code}$`, "m"));
      assert.deepEqual([modes(tmux), /Error: A bug/.test(screen)], ["0 1 0 1", way === "a crash"], way);
    });
    await Promise.all(runs);
  });

  async function suspendedIn(repo: Repo): Promise<Tmux> {
    const tmux = open(repo, { command: ["sh", "-i"] });
    tmux.press(KIZU.map((word) => `'${word}'`).join(" "), "Enter");
    await tmux.shows(/FOLLOWING/);
    tmux.press("C-z");
    await tmux.shows(/Stopped|suspended/);
    return tmux;
  }

  it("is the shell's after Ctrl+Z or SIGTSTP, and kizu's again after fg, until its pane is closed", async () => {
    const repo = Repo.empty();
    const tmux = await suspendedIn(repo);
    assert.equal(modes(tmux), "0 1 0 1");
    tmux.press("echo meanwhile > a; fg", "Enter");
    await tmux.shows(/1▸\+ meanwhile/);

    process.kill(watchersOf(repo)[0].pid, "SIGTSTP");
    await tmux.shows(/(Stopped|suspended)[^]*(Stopped|suspended)/);
    assert.equal(modes(tmux), "0 1 0 1");
    tmux.press("echo later > a; fg", "Enter");
    await tmux.shows(/1▸\+ later/);

    tmux.run("kill-pane");
    await eventually(() => assert.deepEqual(watchersOf(repo), []));
  });

  it("stays the shell's when the stopped job is killed", async () => {
    const repo = Repo.empty();
    const tmux = await suspendedIn(repo);
    const [{ pid }] = watchersOf(repo);
    // As `kill %1` does: to the whole job, since a git that was running has stopped with it.
    process.kill(-pid, "SIGTERM");
    process.kill(-pid, "SIGCONT");
    // A shell tells of its jobs before each prompt.
    await eventually(() => (tmux.press("Enter"), assert.match(tmux.screen(), /Terminated/)));
    assert.deepEqual([modes(tmux), watchersOf(repo)], ["0 1 0 1", []]);
  });

  it("is given back at the first Ctrl+C while a slow start lasts", async () => {
    const repo = Repo.empty();
    // A pipe that nobody writes to holds up git for as long as the test lasts.
    execFileSync("mkfifo", [repo.path(".git/index")]);
    const tmux = open(repo, { command: ["sh", "-c", '"$@"; echo "ended $?"; read x', "-", ...KIZU] });
    await tmux.shows(/Reading the changes/);
    tmux.press("C-c");
    await tmux.shows(/ended 130/);
  });

  it("shows why it did not start", async () => {
    const tmux = open(new Repo(), { command: ["sh", "-c", '"$@"; read x', "-", ...KIZU] });
    const repo = Repo.empty();
    const [piped, mistyped] = await Promise.all([runKizu(repo, []), runKizu(repo, ["scars"])]);
    assert.match(piped.stderr, /needs a terminal/);
    assert.match(mistyped.stderr, /unknown command 'scars'\n.*scar/);
    await tmux.shows(/error: .* is not in a git repository/);
    assert.equal(modes(tmux), "0 1 0 1");
  });
});

describe("what kizu watches", () => {
  const open = useTmux();

  onLinux("is each folder that git does not ignore, as folders and rules come and go", async () => {
    const ignored = manyFiles(30, (index) => `out/${index}/x`);
    const repo = Repo.empty().commit({ ".gitignore": "out/\nnode_modules/\n", ...manyFiles(50, (n) => `src/${n}`) });
    nestedRepo(repo.write(ignored), "vendor").write(ignored);
    const tmux = open(repo);
    await tmux.shows(/1 file, /);
    const info = `/proc/${watchersOf(repo)[0].pid}/fdinfo`;
    const watches = () =>
      readdirSync(info).flatMap((fd) => readFileSync(join(info, fd), "utf8").match(/^inotify/gm) ?? []);
    const watchesAre = (count: number) => eventually(() => assert.equal(watches().length, count));
    // The root, src and vendor, and six folders of git's.
    await watchesAre(9);

    repo.write({ ...manyFiles(30, (index) => `app/node_modules/${index}/x`), "app/lib/a": "one\n" });
    await tmux.shows(/\+ one/);
    await watchesAre(11);
    renameSync(repo.path("app"), repo.path("moved"));
    mkdirSync(repo.path("app/lib"), { recursive: true });
    await watchesAre(13);
    await tmux.shows(/moved\/lib\/a/);
    repo.write({ "moved/lib/a": "two\n" });
    await tmux.shows(/\+ two/);
    repo.write({ "app/lib/b": "three\n" });
    await tmux.shows(/\+ three/);

    repo.write({ ".gitignore": "node_modules/\nmoved/\n" });
    await watchesAre(13 - 2 + 31);
    repo.write({ "out/7/x": "four\n" });
    await tmux.shows(/\+ four/);

    rmSync(repo.root, { recursive: true });
    await tmux.shows(/The folder of this worktree was removed/);
    tmux.press("q");
    await eventually(() => assert.equal(tmux.run("list-sessions"), ""));
    assert.ok(!existsSync(repo.root));
  });

  onLinux("misses nothing when the kernel drops events", async () => {
    const repo = Repo.empty().commit({ ".gitignore": "*.o\n" });
    const tmux = open(repo, { command: ["sh", "-c", '"$@"; read x', "-", ...KIZU] });
    await tmux.shows(/FOLLOWING/);
    repo.write({ first: "watched\n" });
    await tmux.shows(/\+ watched/);

    const [{ pid }] = watchersOf(repo);
    const files = ["a.o", "b.o"].map((name) => openSync(repo.path(name), "w"));
    process.kill(pid, "SIGSTOP");
    for (let count = 0; count < 20_000; count++) writeSync(files[count % 2], "x");
    repo.write({ "unheard/a": "dropped\n" });
    process.kill(pid, "SIGCONT");
    await tmux.shows(/\+ dropped/);
    repo.write({ "unheard/a": "heard\n" });
    await tmux.shows(/\+ heard/);
  });

  onLinux("is looked at every few seconds past the system's limit, and it says so", async () => {
    // The real limit belongs to the whole machine.
    const command = preloading(`
      require("fs").watch = () => { throw Object.assign(new Error("full"), { code: "ENOSPC" }); };
      const wait = setTimeout;
      setTimeout = (run, ms, ...rest) => wait(run, ms === 2000 ? 50 : ms, ...rest);
    `);
    const repo = Repo.empty();
    const tmux = open(repo, { command });
    await tmux.shows(/Not every folder can be watched[^]*max_user_watches/);
    repo.write({ "src/a": "late\n" });
    await tmux.shows(/\+ late/);
    // The first may have been in time for the look at the start.
    repo.write({ "src/a": "polled\n" });
    await tmux.shows(/\+ polled/);
  });
});

describe("kizu --attach", () => {
  const open = useTmux();
  // Newer versions of Node keep their compile cache there too.
  const handovers = (folder: string) => readdirSync(folder).filter((name) => name.startsWith("kizu-"));
  let model: ModelServer;
  useModel((server) => (model = server));

  it("opens beside its pane, in its folder, with the caller's model, whose key is on no command line", async () => {
    const repo = new Repo(join(tempFolder(), "my #{pid} '日本語';"));
    repo.write({ a: "hello\n" }).git("init", "--quiet");
    repo.commit({ ".kanzaki/rules.md": "- [ ] @file No `eval`\n" });
    new Repo(repo.home).write({ ".config/kizu/config.toml": 'keys.review = "z"' });
    const variables = `NO_COLOR=1 ZELLIJ=0 KANZAKI_BASE_URL=${model.url} KANZAKI_API_KEY=not-a-real-key`;
    const script = `cd "$FOLDER" && HOME="$OWN_HOME" ${variables} "$@" --attach; read x`;
    const env = { FOLDER: repo.root, OWN_HOME: repo.home, TMPDIR: tempFolder() };
    const tmux = open(new Repo(), { command: ["sh", "-c", script, "-", ...KIZU], env });
    await tmux.shows(/Opened kizu in a tmux split/);
    tmux.pane = "%1";
    await tmux.shows(/1▸\+ hello/);
    assert.deepEqual([tmux.variable("pane_active"), tmux.variable("pane_at_left")], ["0", "0"]);
    assert.doesNotMatch(tmux.screen("-e"), /38;[25];/);

    tmux.press("z");
    await tmux.shows(/✓ Passed/);
    assert.equal(model.requests[0].headers.authorization, "Bearer not-a-real-key");
    assert.deepEqual([tmux.variable("pane_start_command").includes("real-key"), handovers(env.TMPDIR)], [false, []]);
    tmux.press("q");
    await eventually(() => assert.equal(tmux.run("list-panes", "-F", "#{pane_id}"), "%0\n"));
  });

  (process.platform === "win32" ? it.skip : it)("leaves no key on disk when it is stopped halfway", async () => {
    const repo = Repo.empty().write({ "bin/tmux": '#!/bin/sh\nls "$TMPDIR"/kizu-* > listed; kill $PPID\n' });
    chmodSync(repo.path("bin/tmux"), 0o755);
    const env = { TMUX: "1", TMPDIR: tempFolder(), PATH: `${repo.path("bin")}:${repo.env.PATH}` };
    await runKizu(repo, ["--attach"], { env });
    assert.deepEqual([repo.read("listed"), handovers(env.TMPDIR)], ["variables.json\n", []]);
  });

  it("says what to do elsewhere, and opens no split that would close at once", async () => {
    const misconfigured = Repo.empty();
    new Repo(misconfigured.home).write({ ".config/kizu/config.toml": "\n[keys]\nask = 1\n" });
    const refuses = async (repo: Repo, why: RegExp) => assert.match((await runKizu(repo, ["--attach"])).stderr, why);
    await Promise.all([
      refuses(Repo.empty(), /needs tmux, zellij, kitty, or Ghostty.*run kizu there/),
      refuses(new Repo(), /not in a git repository/),
      refuses(misconfigured, /config.toml:3: 1 is not a key/),
    ]);
  });
});
