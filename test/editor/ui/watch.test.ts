import assert from "node:assert/strict";
import { appendFileSync, existsSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { numbered } from "../../core/watch/watching";
import { editAsAgent } from "../../support/agent-edit";
import { Repo } from "../../support/repo";
import { type Editor, startEditor } from "../support/editor";
import { eventually } from "../support/eventually";
import { LiveView } from "../support/live-view";

describe("the live view, in a repository with no rules", () => {
  const edited = numbered(200, { 5: "five\n", 100: "", 101: "", 150: "late\n" });
  const long = (last: string) => `${"value = 'long enough to add up'\n".repeat(1500)}${last}\n${numbered(100)}`;
  let repo: Repo;
  let editor: Editor;
  let view: LiveView;
  const holds = (path: string, text: string) => eventually(() => assert.equal(repo.read(path), text));
  const statusSays = (text: string) => view.status.getByText(text).waitFor();
  const shows = (text: string) => view.diff.locator(".view-line", { hasText: text }).first().waitFor();
  const answer = (question: string, button: string) =>
    editor.page.locator(".monaco-dialog-box", { hasText: question }).getByRole("button", { name: button }).click();
  const isIn = (language: string) => editor.page.locator(`.editor.modified[data-mode-id="${language}"]`).waitFor();

  before(async () => {
    repo = Repo.empty().commit({
      "a.py": numbered(200),
      "d.py": "",
      "long.py": long("before"),
      "notes.txt": "",
      "src/b.py": numbered(9),
    });
    const settings = { "files.autoSave": "off", "files.watcherExclude": { "**/src/**": true } };
    editor = await startEditor({ folder: repo.root, settings });
    editor.page.setDefaultTimeout(30_000);
    view = new LiveView(editor);
    await view.start();
  });

  after(() => editor?.close());

  it("lists each change as it lands, even where the editor's watcher does not look, and follows it", async () => {
    await isIn("plaintext");
    repo.write({ "src/new.json": '{\n  "a": 1\n}\n' });
    await view.isAt("src/new.json", 1);
    await isIn("json");
    repo.write({ "a.py": numbered(200, { 150: "late\n" }) });
    await view.isAt("a.py", 150);
    await isIn("python");
    repo.write({ "a.py": edited });
    await view.isAt("a.py", 5);

    await view.lists("a.py, M +2 -4", "new.json, A +3 -0 · src");
    await statusSays("Following · 2 files, +5 -4");
  });

  it("moves by hunk and by file, and stays paused until f", async () => {
    await view.press("j", "j");
    await view.isAt("a.py", 148);
    await view.press("ArrowRight");
    // The view can still move when the colours of the diff arrive.
    await view.diff.locator(".line-insert").nth(2).waitFor();
    await view.isAt("src/new.json", 1);
    await view.press("ArrowLeft");
    await view.isAt("a.py", 5);
    await view.press("j");
    await view.isAt("a.py", 100);

    repo.write({ "src/b.py": numbered(9, { 7: "seven\n" }) });
    await statusSays("Paused · 3 files");
    await view.press("k");
    await view.isAt("a.py", 5);
    await view.press("f");
    await view.isAt("src/b.py", 7);
  });

  it("keeps the code that is being read in view while lines come above it", async () => {
    await view.press("ArrowLeft", "j");
    await view.isAt("a.py", 100);
    repo.write({ "a.py": "# a long remark, many times over, that pushes the rest down\n".repeat(60) + edited });
    await view.isAt("a.py", 160);
    repo.write({ "a.py": edited });
    await view.isAt("a.py", 100);

    await view.press("f");
    repo.write({ "src/b.py": numbered(9, { 6: "six\n" }) });
    await view.isAt("src/b.py", 6);
    repo.write({ "src/b.py": numbered(9, { 7: "seven\n" }) });
    await view.isAt("src/b.py", 7);
  });

  it("leaves each kind of scar at the cursor, and undoes them", async () => {
    const before = repo.read("src/b.py");
    await view.press("a");
    await view.isAt("src/b.py", 8);
    await view.diff.locator('[class*="TextEditorDecorationType"]', { hasText: "@kizu[ask]" }).waitFor();
    await view.press("ArrowUp", "ArrowUp", "ArrowUp");
    await statusSays("Paused");
    await view.isAt("src/b.py", 5);
    await view.press("c");
    await editor.page.getByPlaceholder("What should the agent do here?").fill("name it");
    await view.press("Enter");
    await holds(
      "src/b.py",
      numbered(9, { 5: "# @kizu[free]: name it\n5\n", 7: "# @kizu[ask]: explain this change\nseven\n" }),
    );

    await view.focused();
    await view.press("u", "u");
    await holds("src/b.py", before);
  });

  it("names the lines of a pure deletion", async () => {
    await view.rows.first().click();
    await view.isAt("a.py", 5);
    await view.focused();
    await view.press("j", "r");
    await holds(
      "a.py",
      edited.replace("102\n", "# @kizu[reject]: revert this change (the 2 lines removed here: 100 ...)\n$&"),
    );
    await view.press("u");
    await holds("a.py", edited);
  });

  it("loses no key to a change of file, and takes a scar's chord there", async () => {
    const before = repo.read("src/b.py");
    await view.press("ArrowRight", "ArrowRight", "ArrowLeft", "ControlOrMeta+k", "k", "a");
    await holds("src/b.py", before.replace("seven", "# @kizu[ask]: explain this change\n$&"));
    await view.press("u", "ArrowLeft");
    await holds("src/b.py", before);
    await view.isAt("a.py", 5);
  });

  it("marks a hunk as seen until it changes", async () => {
    await view.press("ArrowRight");
    await view.isAt("src/b.py", 7);
    await view.press("Space");
    await view.lists(/^a.py/, "b.py, M +1 -1 · seen · src", /^new/);
    repo.write({ "src/b.py": numbered(9, { 7: "SEVEN\n" }) });
    await view.lists(/^a.py/, "b.py, M +1 -1 · src", /^new/);
  });

  it("reverts only after a confirmation, and can bring a new file back", async () => {
    const dialog = editor.page.locator(".monaco-dialog-box", { hasText: "Delete the new file src/new.json?" });
    await view.press("ArrowRight");
    await view.isAt("src/new.json", 1);
    await view.press("x");
    await dialog.getByRole("button", { name: "Cancel" }).click();
    await view.focused();
    assert.ok(existsSync(repo.path("src/new.json")));

    await view.press("x");
    await dialog.getByRole("button", { name: "Revert" }).click();
    await view.lists(/^a.py/, /^b.py/);
    assert.ok(!existsSync(repo.path("src/new.json")));
    await view.isAt("src/b.py", 7);
    await view.focused();
    await view.press("u");
    await holds("src/new.json", '{\n  "a": 1\n}\n');
  });

  it("lists the keys", async () => {
    await view.press("Shift+Slash");
    await editor.page.locator('.quick-input-list [aria-label*="Go to the Next Hunk, J"]').waitFor();
    await view.press("Escape");
    await view.focused();
  });

  it("opens the real file at the line, and never covers it", async () => {
    await view.press("f");
    await view.isAt("src/b.py", 7);
    await view.press("e");
    const real = editor.page.locator('.monaco-editor.focused[data-uri$="src/b.py"]');
    await real.locator(".active-line-number", { hasText: "7" }).waitFor();
    repo.write({ "c.py": "1\n" });
    await statusSays("Following · 4 files");
    assert.ok(await real.isVisible());
  });

  it("follows beside an editor, whose typing and saving go on", async () => {
    await editor.runCommand("View: Move Editor into Next Group");
    await view.isAt("c.py", 1);
    await editor.openFile("notes.txt");
    await editor.page.keyboard.type("ar");
    repo.write({ "c.py": "1\n2\n", "d.py": "1\n" });
    await statusSays("5 files");
    repo.write({ "a.py": `${edited}end\n` });
    await view.isAt("a.py", 199);
    await view.press("x", "ControlOrMeta+s");
    await holds("notes.txt", "arx");
  });

  it("puts a scar in the buffer of a file with unsaved edits", async () => {
    await editor.openFile("d.py");
    await editor.page.keyboard.insertText("0\n");
    await view.rows.getByText("d.py").click();
    await view.isAt("d.py", 1);
    await view.focused();
    await view.press("a");
    await editor.notification("d.py has unsaved edits", "Save");
    await holds("d.py", "0\n# @kizu[ask]: explain this change\n1\n");
    await view.diff.click();
    await view.press("u");
    await holds("d.py", "0\n1\n");
  });

  it("undoes a scar that was left in another editor", async () => {
    await editor.page.locator('.tab[data-resource-name="d.py"]').click();
    await editor.openFile("d.py", 2);
    await view.press("ControlOrMeta+k", "k", "r");
    await holds("d.py", "0\n# @kizu[reject]: revert this change\n1\n");
    await shows("@kizu[reject]");
    await view.diff.click();
    await view.press("u");
    await holds("d.py", "0\n1\n");
  });

  it("follows above a terminal, whose typing goes on", async () => {
    await view.press("f");
    await editor.runCommand("Terminal: Create New Terminal");
    const terminal = editor.page.locator(".terminal.xterm.focus");
    await terminal.waitFor();
    repo.write({ "c.py": "1\n2\n3\n" });
    await view.isAt("c.py", 3);
    await editor.page.keyboard.type("echo jar > typed.txt\n");
    await view.isAt("typed.txt", 1);
    assert.ok(await terminal.isVisible());
    await editor.runCommand("View: Toggle Panel Visibility");
    await view.start();
  });

  it("keeps up with writes that never pause", async () => {
    let count = 3;
    const writing = setInterval(() => appendFileSync(repo.path("c.py"), `${++count}\n`), 10);
    try {
      const line = view.diff.locator(".active-line-number");
      await eventually(async () => assert.ok(Number(await line.innerText()) > 100));
    } finally {
      clearInterval(writing);
    }
    // The cursor is on the first line of the last batch, however long that was.
    await view.rows.getByText(`A +${count} -0`).waitFor();
    appendFileSync(repo.path("c.py"), "last\n");
    await view.isAt("c.py", count + 1);
  });

  it("shows a file that is rewritten whole, with nothing added to it", async () => {
    for (const word of ["first", "other"]) {
      repo.write({ "c.py": Array.from({ length: 20 }, (_, n) => `${word.repeat(8)} = ${n}\n`).join("") });
      await shows(`${word} = 19`);
    }
    await view.isAt("c.py", 1);
    await eventually(async () => assert.equal(await view.diff.locator(".line-numbers").count(), 21));
  });

  it("shows both sides at the change after going from wrapped prose to a long file", async () => {
    repo.write({ "g.md": "A sentence that wraps. ".repeat(40) });
    await isIn("markdown");
    repo.write({ "long.py": long("after") });
    await view.isAt("long.py", 1501);
    await editor.page.locator(".editor.original .view-line", { hasText: "before" }).waitFor();
    repo.write({ "g.md": null, "long.py": long("before") });
    await eventually(async () => assert.equal(await view.rows.getByText("long.py").count(), 0));
  });

  it("keeps the cursor in view when the gap of a deleted file closes", async () => {
    const gap = view.diff.locator(".view-zones").getByText("enough").first();
    repo.write({ "long.py": null });
    await gap.waitFor();
    repo.write({ "a.py": `${edited.replace("180\n", "changed\n")}end\n` });
    await gap.waitFor({ state: "detached" });
    await view.isAt("a.py", 178);
    repo.write({ "long.py": long("before") });
    await eventually(async () => assert.equal(await view.rows.getByText("long.py").count(), 0));
  });

  it("stays where the user jumps by the scrollbar, just after new text", async () => {
    repo.write({ "a.py": `${edited.replace("180\n", "changed\n")}end\nmore\n` });
    await view.isAt("a.py", 200);
    await view.diff
      .locator(".scrollbar.vertical")
      .first()
      .click({ position: { x: 5, y: 5 }, force: true });
    await shows("five");

    // This makes a round trip through the extension, so any answer to the jump has come by then.
    await view.press("Space");
    await view.rows.getByText("seen").waitFor();
    assert.ok(await view.diff.locator(".view-line", { hasText: "five" }).isVisible());
    await view.press("Space");
  });

  it("takes Go to Line as the user's move", async () => {
    await editor.runCommand("Go to Line/Column...");
    await editor.page.keyboard.type("5\n");
    await statusSays("Paused");
    await view.isAt("a.py", 5);
    await view.press("f");
    await view.isAt("a.py", 200);
  });

  it("colours TypeScript in a language that starts no server", async () => {
    repo.write({ "f.ts": "const broken = ;\n" });
    await isIn("kanzaki-ts");
    await eventually(async () => {
      const words = view.diff.locator(".view-line", { hasText: "broken" }).locator("[class^=mtk]");
      const colours = await words.evaluateAll((spans) => spans.map((span) => getComputedStyle(span).color));
      assert.ok(new Set(colours).size > 1);
    });
    repo.write({ "f.ts": null });
    await eventually(async () => assert.equal(await view.rows.getByText("f.ts").count(), 0));
  });

  it("shows each operation's own diff, and leaves a scar where its code is now", async () => {
    await editAsAgent(repo, "e.py", "def first():\n    pass\n", "Write");
    await view.press("Tab");
    await view.lists(/^\d\d:\d\d:\d\d Write e.py, \+2 -0 · Added first$/);
    await editAsAgent(repo, "e.py", "import os\nimport re\ndef first():\n    pass\n");
    await view.lists(/Write/, /Edit e.py, \+2 -0 · \+ import os$/);
    await shows("import os");
    await view.focused();

    await view.press("k");
    await view.diff.locator(".view-line", { hasText: "import os" }).waitFor({ state: "detached" });
    await shows("first");
    await view.focused();
    await view.press("a");
    await holds("e.py", "import os\nimport re\n# @kizu[ask]: explain this change\ndef first():\n    pass\n");
    await view.press("Tab");
    await view.rows.getByText("a.py").waitFor();
  });

  it("keeps its baseline and its diff through a commit and a reload, says a branch switch, and resets", async () => {
    repo.git("add", "--all");
    repo.git("commit", "--message", "Work");
    await view.status.click();
    await view.focused();
    const binding = { key: "n", command: "kanzaki.live.toggleStream", when: "resourceScheme == kanzaki-live" };
    writeFileSync(join(editor["profile"].data, "User/keybindings.json"), JSON.stringify([binding]));
    await editor.page.reload();
    await statusSays("8 files");
    await view.diff.waitFor();

    repo.git("switch", "--create", "other", "HEAD~");
    await editor.page.locator(".sidebar").getByText("The branch is now other").waitFor();
    repo.git("merge", "main");
    await view.status.click();
    await view.focused();
    await view.press("Shift+R");
    await answer("Unread work in", "Reset Baseline");
    await statusSays("0 files");
    await view.lists();

    await editor.runCommand("Kanzaki: Stop Watching");
    await view.diff.waitFor({ state: "detached" });
    await view.status.waitFor({ state: "detached" });
  });

  it("starts again, and takes the key that was bound before the reload", async () => {
    await view.start();
    await view.press("n");
    await view.lists(/Write e.py/, /Edit e.py/);
  });

  it("lists the worktrees, goes to one outside the workspace, and shows a branch's whole work", async () => {
    await view.press("n");
    await view.lists();
    const task = repo.addWorktree("task").commit({ "done.py": "done\n" });
    await view.lists(/^other/, "task, 1 unread");
    await view.press("t");
    await view.isAt("done.py", 1);
    await view.press("a");
    await view.lists(/^other/, "task, 1 unread · 1 open scar", "done.py, A +2 -0");
    assert.match(task.read("done.py"), /@kizu\[ask]/);

    await view.press("Shift+R");
    await answer("Unread work in done.py", "Reset Baseline");
    await statusSays("task · 1 file, +1 -0");
    await view.press("Shift+B");
    await editor.page.locator(".quick-input-list .monaco-list-row", { hasText: "other" }).click();
    await statusSays("task · 1 file, +2 -0");

    await view.rows.first().click();
    await statusSays("other · 0 files");
  });

  describe("reverting and undoing", () => {
    const says = (text: string) => editor.page.locator(".statusbar-item", { hasText: text }).waitFor();
    const write = (edits: Record<number, string>) => repo.write({ "u.txt": numbered(200, edits) });

    async function press(key: string): Promise<void> {
      await view.status.click();
      await view.focused();
      await view.press(key);
    }

    before(async () => {
      repo.commit({ "u.txt": numbered(200) });
      await statusSays("1 file,");
      await press("Shift+R");
      await answer("Unread work in u.txt", "Reset Baseline");
      await statusSays("0 files");
      await press("f");
    });

    it("shows the hunk that it asks about, and reverts it while the agent appends far below", async () => {
      write({ 7: "seven\n" });
      await view.isAt("u.txt", 7);
      await view.press("ControlOrMeta+End");
      await view.diff.locator(".view-line", { hasText: "seven" }).waitFor({ state: "detached" });
      await view.press("x");
      await shows("seven");

      let added = "";
      const agent = setInterval(() => {
        appendFileSync(repo.path("u.txt"), "more\n");
        added += "more\n";
      }, 20);
      try {
        await answer("Revert the hunk at line 7", "Revert");
        await eventually(() => assert.doesNotMatch(repo.read("u.txt"), /seven/));
      } finally {
        clearInterval(agent);
      }
      await holds("u.txt", numbered(200) + added);
    });

    it("gives the same refusal twice where the agent has rewritten the line", async () => {
      write({ 7: "newer\n" });
      for (let time = 0; time < 2; time++) {
        await editor.runCommand("Notifications: Clear All Notifications");
        await press("u");
        await editor.notification("u.txt has changed where it was reverted");
      }
      await holds("u.txt", numbered(200, { 7: "newer\n" }));
    });

    it("refuses to undo under unsaved edits", async () => {
      write({ 6: "six\n" });
      await editor.openFile("u.txt");
      await editor.page.keyboard.insertText("typed");
      await editor.page.locator('.tab.dirty[data-resource-name="u.txt"]').waitFor();
      await press("u");
      await editor.notification("u.txt has unsaved edits, so nothing was undone");
      await editor.page.locator('.tab[data-resource-name="u.txt"]').click();
      await editor.runCommand("File: Revert File");
      await editor.page.locator(".tab.dirty").waitFor({ state: "detached" });
    });

    it("brings a line back beside the agent's edit of the one above, and says so", async () => {
      await press("u");
      await says("Undid the revert in u.txt");
      await holds("u.txt", numbered(200, { 6: "six\n", 7: "seven\n" }));
    });

    it("asks before a reset hides unread work, and takes the reset back", async () => {
      repo.git("commit", "--all", "--message", "Unread");
      await press("Shift+R");
      await answer("Unread work in u.txt is committed", "Reset Baseline");
      await statusSays("0 files");
      await press("u");
      await statusSays("1 file,");
    });
  });
});
