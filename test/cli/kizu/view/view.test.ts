import assert from "node:assert/strict";
import { appendFileSync, chmodSync, existsSync } from "node:fs";
import stringWidth from "string-width";
import { Watching, numbered } from "../../../core/watch/watching";
import { eventually } from "../../../editor/support/eventually";
import { editAsAgent } from "../../../support/agent-edit";
import { kizu } from "../../../support/kizu";
import { filler, Repo } from "../../../support/repo";
import { preloading, useTmux } from "../../../support/tmux";

/* eslint-disable no-control-regex */
describe("kizu in a terminal", () => {
  const open = useTmux();
  const edited = (files: Record<string, string>) =>
    Repo.empty()
      .commit({ "a.py": numbered(40), "b.py": numbered(9) })
      .write(files);

  it("follows writes until it is moved by hand, and again after f", async () => {
    const repo = edited({});
    const minutesLater = "const now = performance.now.bind(performance); performance.now = () => now() * 10_000;";
    const tmux = open(repo, { command: preloading(minutesLater) });
    await tmux.shows(/No changes yet/, /FOLLOWING +0 files/);
    tmux.press("a");
    await tmux.shows(/There is no change to act on/);
    repo.write({ "a.py": numbered(40, { 5: "five\n", 30: "" }) });
    await tmux.shows(/▸M a.py +\+1 -2/, /5 - 5\n.*5▸\+ five/, /18 lines/, /1 file, \+1 -2/, /\? keys/);
    repo.write({ "new/deep/c.py": "first\n" });
    await tmux.shows(/▸A new\/deep\/c.py/, /1▸\+ first/);

    tmux.press("k");
    await tmux.shows(/PAUSED/, /30▸- 30/);
    appendFileSync(repo.path("new/deep/c.py"), "second\n");
    await tmux.shows(/c.py +\+2 -0/, /30▸- 30/);
    tmux.press("Down");
    await tmux.shows(/30▸ {2}31/);
    tmux.press("w", "g");
    await tmux.shows(/1▸ {2}1\n/, /20 {3}20\n/);
    tmux.press("Space");
    assert.doesNotMatch(await tmux.shows(/This is the nearest hunk/, /5▸\+ five/), /✓/);
    tmux.press("G", "x");
    await tmux.shows(/Revert the hunk at line 30/, /30▸- 30/);
    tmux.press("n", "f");
    await tmux.shows(/FOLLOWING/, /2▸\+ second/);
  });

  it("shows each answer with what changed, flags an unreverted reject, and reopens it with a reply", async () => {
    const repo = edited({ "b.py": numbered(9, { 3: "x = 1\n" }), "c.py": "y = 1\n" });
    await kizu(repo, "scar", "add", "b.py:3", "--reject");
    await kizu(repo, "scar", "add", "c.py:1", "rename it");
    const tmux = open(repo);
    await tmux.shows(/2 files/);
    assert.match(await kizu(repo, "scar", "resolve", "b.py", "--answer", "Reverted."), /Not reverted.*b\.py:3/);
    repo.write({ "c.py": repo.read("c.py").replace("y =", "z =") });
    await kizu(repo, "scar", "resolve", "c.py", "--answer", "It is z \x1b[2Jnow.");
    await tmux.shows(/Answer 2\/2/, /b\.py:3 \[reject\].*\n.*✗ Not reverted.*\n.*Reverted\./, /1 reject not reverted/);

    tmux.press("A");
    await tmux.shows(/rename it.*\n.*It is z .*2Jnow\..*\n.*\+1 -1\..*\n +- y = 1.*\n +1 \+ z = 1/);
    tmux.press("A", "o", "really", "Enter");
    await tmux.shows(/Reopened the scar in b\.py/, /1 answer \(A\)/);
    assert.match(repo.read("b.py"), /^# @kizu\[reject\]: really\nx = 1$/m);
    tmux.press("u");
    await tmux.shows(/✗ Not reverted/);
    repo.write({ "b.py": numbered(9) });
    await tmux.shows(/ - x = 1.*\n +3 \+ 3/, /2 answers/);
  });

  it("leaves scars on the cursor's line, makes them stand out, takes them back, and keeps a refused comment", async () => {
    const text = numbered(9, { 3: "x = 1\ny = 2\n" });
    const repo = edited({ "b.py": text });
    const tmux = open(repo);
    await tmux.shows(/3▸\+ x = 1/);
    tmux.press("a", "Down", "c", "qなぜxx", "BSpace", "C-a", "C-d");
    await tmux.shows(/Comment: なぜx$/m);
    tmux.press("C-e", "?", "Enter");
    await tmux.shows(/\+ # @kizu\[free\]: なぜx\?/);
    assert.match(repo.read("b.py"), /^# @kizu\[ask\]: explain this change\nx = 1\n# @kizu\[free\]: なぜx\?\ny = 2$/m);
    await eventually(() => assert.match(tmux.screen("-e"), /\x1b\[[\d;]*7m(\x1b\[[\d;]*m)*# @kizu\[free/));

    tmux.press("c", "never", "C-c", "u", "u");
    await tmux.lacks(/@kizu/);
    assert.equal(repo.read("b.py"), text);

    repo.write({ "c.py": "z = 1\n" });
    await tmux.shows(/c.py/);
    tmux.press("Right", "c", "long thoughts");
    await tmux.shows(/▸A c.py/, /Comment: long thoughts/);
    repo.write({ "c.py": null });
    tmux.press("Enter");
    await tmux.shows(/no scar was left/);
    tmux.press("c", "Enter");
    await eventually(() => assert.match(repo.read("b.py"), /^# @kizu\[free\]: long thoughts\nx = 1$/m));
  });

  it("reverts only on y, never for pasted text, and undoes it after a restart", async () => {
    const repo = edited({ "only-copy.txt": "hours of work\n" });
    const tmux = open(repo);
    await tmux.shows(/hours of work/);
    tmux.run("set-buffer", "xyq", ";", "paste-buffer", "-p");
    tmux.press("x");
    await tmux.shows(/Delete the new file only-copy.txt\? \[y\/N\]/);
    tmux.press("Enter", "Space");
    await tmux.shows(/only-copy.txt +✓/);
    tmux.press("x", "y", "q");
    await eventually(() => assert.equal(tmux.run("list-sessions"), ""));
    assert.ok(!existsSync(repo.path("only-copy.txt")));

    const again = open(repo);
    await again.shows(/No changes yet/);
    again.press("u");
    await again.shows(/Undid the revert in only-copy.txt/, /\+ hours of work/);
  });

  it("keeps refusing an undo over newer work until told what to do, and asks before a reset hides work", async () => {
    const repo = edited({ "b.py": numbered(9, { 7: "seven\n" }) });
    const tmux = open(repo);
    await tmux.shows(/\+ seven/);
    tmux.press("x", "y");
    await tmux.shows(/Reverted in b.py/);
    repo.write({ "b.py": numbered(9, { 7: "newer\n" }) });
    tmux.press("u", "u");
    await tmux.shows(/b.py has changed where it was reverted/, /\+ newer/);
    tmux.press("o");
    await tmux.shows(/Undid the revert in b.py/, /\+ seven/);

    repo.commit({ "b.py": numbered(9, { 7: "seven\n" }) });
    tmux.press("R");
    await tmux.shows(/Unread work in b.py is committed/);
    tmux.press("y");
    await tmux.shows(/No changes yet/);
    tmux.press("u");
    await tmux.shows(/Undid the reset/, /\+ seven/);
  });

  it("shares the baseline, the seen marks and the scars with another watcher", async () => {
    const repo = edited({ "c.json": "[\n1\n]\n" });
    const editor = await Watching.start(repo);
    repo.commit({ "b.py": numbered(9, { 2: "two\n" }) });
    await editor.report("");
    const tmux = open(repo);
    await tmux.shows(/M b.py/, /2▸\+ two/);

    await editor.watch.toggleSeen(editor.position);
    await kizu(repo, "scar", "add", "c.json:2", "why one");
    await tmux.shows(/b.py +✓/);
    tmux.press("Right");
    await tmux.shows(/@kizu\[free\]: why one\n.*2 \+ 1/);
    await kizu(repo, "scar", "resolve", "--all");
    await tmux.lacks(/@kizu/);

    tmux.press("R");
    await tmux.shows(/1 file, /, /u takes it back/);
    await editor.report("");
    assert.deepEqual(editor.list, ["added c.json +3 -0"]);
    tmux.press("f");
    repo.git("switch", "--quiet", "--detach");
    await tmux.shows(/HEAD is on no branch now/, /R reset baseline/);
    tmux.run("resize-window", "-x", "24", "-y", "7");
    await tmux.shows(/^ HEAD is on no .*…$/m, /▸\+ /);
    await editor.watch.stop();
  });

  it("shows each of an agent's operations in stream mode, and searches them", async () => {
    const repo = edited({});
    await editAsAgent(repo, "a.py", numbered(40, { 2: "early\n" }));
    const tmux = open(repo);
    await tmux.shows(/\+ early/);
    tmux.press("Tab");
    await tmux.shows(/Stream/, /▸\d\d:\d\d:\d\d Edit a.py +\+1 -1/);
    await editAsAgent(repo, "a.py", numbered(40, { 2: "early\n", 30: "late\n" }), "Write");
    assert.doesNotMatch(await tmux.shows(/▸.* Write a.py/, /30▸\+ late/), /2 \+ early/);
    tmux.press("/", "early", "Enter", "r");
    await tmux.shows(/▸.* Edit +a.py/, /@kizu\[reject\]/);
    assert.match(repo.read("a.py"), /revert this change\nearly/);
  });

  it("searches across files, scrolls a long diff, and takes the mouse", async () => {
    const repo = edited({ "b.py": numbered(9, { 4: "Needle\n" }) });
    const tmux = open(repo);
    await tmux.shows(/Needle/);
    repo.write({ "long.ts": `${filler(20_000)}needle(1);\n` });
    await tmux.shows(/1▸\+ const line1 /);
    tmux.press("NPage");
    await tmux.shows(/26▸\+ const line26 /);
    tmux.press("/", "needle", "Enter");
    await tmux.shows(/20001▸\+ needle/, /20000 \+ const/);
    tmux.press("n");
    await tmux.shows(/4▸\+ Needle/);
    tmux.press("/", "nowhere(", "Enter");
    await tmux.shows(/Nothing in the diffs matches/);

    const mouse = (button: number, column: number, row: number) => tmux.type(`\x1b[<${button};${column};${row}M`);
    mouse(0, 5, 3);
    await tmux.shows(/▸A long.ts/);
    mouse(0, 60, 11);
    await tmux.shows(/10▸\+ const line10 /);
    mouse(65, 60, 11);
    await tmux.shows(/hunk 1\/1 ─\n.* 4 \+ const/, /13▸\+/);
  });

  it("opens the editor at the line, gives it the keyboard, and comes back", async () => {
    const name = "it's $(a) b.py";
    const repo = edited({ [name]: "1\n2\n" });
    const editor = repo.write({ ".git/ed": 'printf "%s|" "$@"; read -r word; echo "$word" >> "$3"\n' }).path(".git/ed");
    chmodSync(editor, 0o755);
    const tmux = open(repo, { env: { EDITOR: `${editor} -f` }, size: [160, 20] });
    await tmux.shows(/1▸\+ 1/);
    // In one piece, so that the x is there before the editor is.
    tmux.type("Jex");
    await tmux.shows(/^-f\|\+2\|\/.*\/it's \$\(a\) b.py\|/);
    tmux.run("resize-window", "-x", "70");
    tmux.press("qaxy", "Enter");
    await tmux.shows(/3 \+ qaxy/, /^─ Changes ─{54} 1\/1 ─$/m, /\? keys/);

    tmux.press("e");
    await tmux.shows(/^-f\|[^]*^-f\|/m);
    process.kill(Number(tmux.variable("pane_pid")), "SIGTERM");
    tmux.press("saved", "Enter");
    await eventually(() => assert.equal(tmux.run("list-sessions"), ""));
    assert.match(repo.read(name), /saved\n$/);
  });

  it("lines up Japanese, shows control characters, wraps, and redraws at a new size", async () => {
    const long = "長い行は折り返す。".repeat(8);
    const repo = edited({
      "設計/メモ\x1b[2J.md": "x\n",
      "z.txt": `\x1b]2;owned\x07\x1b[31m\rｶﾞ\u202e\u200b\n${long}終\n`,
    });
    const tmux = open(repo);
    const wide = await tmux.shows(
      /設計\/メモ\\u\{1b\}\[2J.md/,
      /\\u\{1b\}\]2;owned\\u\{7\}\\u\{1b\}\[31m\\u\{d\}ｶﾞ\\u\{202e\}\\u\{200b\}/,
    );
    const borders = wide.split("\n").flatMap((line) => (line.includes("│") ? stringWidth(line.split("│")[0]) : []));
    assert.deepEqual([new Set(borders), tmux.variable("pane_title").includes("owned")], [new Set([33]), false]);

    tmux.run("resize-window", "-x", "44", "-y", "20");
    const narrow = await tmux.shows(/^─ Changes ─{28} 1\/2 ─$/m, /終/);
    assert.ok(narrow.replace(/\n.*↪ /g, "").includes(long));
    tmux.run("resize-window", "-x", "10", "-y", "3");
    await tmux.shows(/Too small/);
  });

  it("highlights syntax for the terminal's background, and uses no colour under NO_COLOR", async () => {
    const repo = edited({ "c.py": '"""\nif\n"""\nif x: pass\n' });
    const light = open(repo, { settings: ["set -g window-style bg=#ffffff"] });
    const plain = open(repo, { env: { NO_COLOR: "1" } });
    // The word in the string is no keyword.
    await eventually(() => assert.match(light.screen("-e"), /38;2;18;69;127mif\x1b[^]*38;2;148;38;176mif\x1b/));
    await plain.shows(/if x: pass/);
    assert.doesNotMatch(plain.screen("-e"), /\x1b\[(\d+;)*([349][0-8]|10[0-7])[;m]/);
  });

  it("takes its keys and colours from config.toml, and lists them", async () => {
    const repo = edited({ "b.py": numbered(9, { 2: "two\n" }) });
    const config =
      'editor = "no-such-editor"\n[keys]\nask = ["ctrl+a", "f5"]\n[colors]\nadded_background = "#010203"\n';
    new Repo(repo.home).write({ ".config/kizu/config.toml": config });
    const tmux = open(repo);
    await tmux.shows(/ctrl\+a ask/);
    assert.match(tmux.screen("-e"), /48;2;1;2;3m/);
    tmux.press("a", "?");
    await tmux.shows(/ctrl\+a f5 +Ask the agent/);
    tmux.press("q", "F5", "e");
    await tmux.shows(/The editor was not found/);
    assert.equal(repo.read("b.py").match(/@kizu/g)?.length, 1);
  });
});
