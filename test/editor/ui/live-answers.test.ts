import assert from "node:assert/strict";
import { join } from "node:path";
import { numbered } from "../../core/watch/watching";
import { run } from "../../support/cli";
import { Repo } from "../../support/repo";
import { type Editor, startEditor } from "../support/editor";
import { eventually } from "../support/eventually";
import { LiveView } from "../support/live-view";

const KIZU = join(__dirname, "../../../dist/kizu.js");

describe("answering in the live view, in a light theme", () => {
  const edited = numbered(200, { 5: "five\nmore\nand more\n", 100: "hundred\n", 150: "late\n" });
  let repo: Repo;
  let editor: Editor;
  let view: LiveView;
  const thread = (text: string) => editor.page.locator(".review-widget:visible", { hasText: text });
  const holds = (text: string) => eventually(() => assert.equal(repo.read("a.py"), text));

  before(async () => {
    repo = Repo.empty().commit({ "a.py": numbered(200), "data.json": "{}\n", "old.txt": numbered(150) });
    editor = await startEditor({ folder: repo.root, settings: { "workbench.colorTheme": "Default Light Modern" } });
    view = new LiveView(editor);
    await view.start();
  });

  after(() => editor?.close());

  it("shows a scar at the start of a long line that can have no comment", async () => {
    repo.write({ "data.json": `{\n  "text": "${"long ".repeat(200)}"\n}\n` });
    await view.isAt("data.json", 1);
    await view.press("ArrowDown");
    await view.isAt("data.json", 2);
    await view.press("r");
    await eventually(async () => {
      const start = view.diff.locator(".view-line", { hasText: "long" }).locator("span span").first();
      assert.match(await start.evaluate((span) => getComputedStyle(span, "::before").content), /@kizu\[reject]/);
    });
  });

  it("keeps a comment through a click in the diff, and leaves it above the selection in the text's colour", async () => {
    await view.press("f");
    repo.write({ "a.py": edited });
    await view.isAt("a.py", 5);
    await view.press("Shift+ArrowDown", "Shift+ArrowDown", "c");
    const box = editor.page.getByPlaceholder("What should the agent do here?");
    await box.fill("name it");
    await view.diff.locator(".view-line", { hasText: /^20$/ }).click();
    await view.isAt("a.py", 22);
    await box.press("Enter");
    await holds(edited.replace("five", "# @kizu[free]: name it\n$&"));

    const text = await view.diff.evaluate((element) => getComputedStyle(element).color);
    await eventually(async () => assert.equal(await editor.colourOf("kizu"), text));
  });

  it("keeps hunks seen when each gets a scar, and leaves one scar for a double a", async () => {
    await view.focused();
    await view.press("k", "Space", "j", "Space", "j", "Space");
    await view.lists("a.py, M +6 -3 · seen", /^data/);
    await view.press("r", "k", "a", "a");
    await editor.notification("That line has this scar already");
    await view.lists("a.py, M +8 -3 · seen", /^data/);
  });

  it("is paused at the same place after a reload, and takes keys", async () => {
    await view.status.click();
    await view.isAt("a.py", 104);
    await editor.reload();
    await view.status.getByText("Paused").waitFor();
    await view.isAt("a.py", 104);
    await view.focused();
    await view.press("j");
    await view.isAt("a.py", 154);
  });

  it("warns of a switch of branch for as long as it lasts, and not of a new branch", async () => {
    const warning = editor.page.locator(".sidebar").getByText("The branch is now");
    repo.git("checkout", "-b", "task");
    repo.write({ "b.py": "1\n" });
    await view.rows.getByText("b.py").waitFor();
    assert.equal(await warning.count(), 0);

    repo.git("commit", "--allow-empty", "--message", "Work");
    repo.git("switch", "main");
    await warning.waitFor();
    repo.git("switch", "task");
    await warning.waitFor({ state: "detached" });
  });

  it("shows a file that was moved and edited as a rename with one hunk", async () => {
    await view.press("f");
    repo.git("mv", "old.txt", "new.txt");
    repo.write({ "new.txt": numbered(150, { 70: "changed\n" }) });
    await view.lists(/^a.py/, /^b.py/, /^data/, /^new.txt, R \+1 -1/);
    await view.isAt("new.txt", 70);
    assert.ok((await view.remarks()).includes("Renamed from old.txt."));
  });

  it("reviews all since the baseline by one key, and goes through what is unread by another", async () => {
    repo.commit({ "b.py": "1\nforbidden\n" }).write({ ".kanzaki/rules.md": "- [ ] @forbid(/^forbidden/) Not that\n" });
    await view.status.getByText("4 unread").waitFor();
    await view.press("v");
    await view.rows.getByText("1 finding").waitFor();
    await view.rows.getByText("b.py").click();
    await view.isAt("b.py", 1);
    await view.focused();
    await view.press("Space", ".");
    await view.isAt("b.py", 2);
    await thread("Not that").getByLabel("Dismiss").waitFor();
    await view.status.getByText("3 unread").waitFor();
    await view.press(".", ".");
    await view.isAt("new.txt", 70);
    await view.press("[");
    await view.isAt("b.py", 2);
  });

  it("shows an answer as plain text in a thread, whose reply box takes letters and holds the view still", async () => {
    const answer = "It is [needed](command:workbench.action.terminal.new).";
    await view.press("a");
    await eventually(() => assert.match(repo.read("b.py"), /@kizu/));
    await run(repo, [process.execPath, KIZU, "scar", "resolve", "b.py", "--answer", answer]);
    await view.press("f");
    await view.status.getByText("Following").waitFor();
    await thread(answer).locator(".review-thread-reply-button").click();
    await view.status.getByText("Paused").waitFor();
    repo.write({ "c.py": "1\n" });
    await view.rows.getByText("c.py").waitFor();
    await editor.page.keyboard.type("remove it. x");
    await thread(answer).locator(".monaco-button", { hasText: "Reply" }).click();
    await eventually(() => assert.equal(repo.read("b.py"), "1\n# @kizu[free]: remove it. x\nforbidden\n"));
    await thread(answer).waitFor({ state: "detached" });
  });
});
