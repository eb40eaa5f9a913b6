import assert from "node:assert/strict";
import { join } from "node:path";
import { run } from "../../support/cli";
import { Repo } from "../../support/repo";
import { type Editor, startEditor } from "../support/editor";
import { eventually } from "../support/eventually";

const KIZU = join(__dirname, "../../../dist/kizu.js");
const CODE = "def total(items):\n    prices = [it.price for it in items]\n    return sum(prices)\n";

describe("scars in a repository without rules", () => {
  let repo: Repo;
  let editor: Editor;
  const row = (text: string) => editor.page.locator(".part.sidebar .monaco-list-row", { hasText: text });
  const lineWith = (text: string) => editor.page.locator(".view-line:visible", { hasText: text }).last();
  const kizu = (...args: string[]) => run(repo, [process.execPath, KIZU, "scar", ...args]);

  async function press(letter: string) {
    for (const key of ["ControlOrMeta+k", "k", letter]) await editor.page.keyboard.press(key);
  }

  before(async () => {
    repo = Repo.empty().commit({ "cart.py": CODE, "limits.json": '{\n  "items": 10\n}\n' });
    editor = await startEditor({ folder: repo.root, settings: { "files.autoSave": "off" } });
  });

  after(() => editor?.close());

  it("leaves one by key, and lists it", async () => {
    await editor.openFile("cart.py", 2);
    await press("c");
    await editor.page.getByPlaceholder("What should the agent do here?").fill("include the tax");
    await editor.page.keyboard.press("Enter");

    await lineWith("@kizu[free]: include the tax").waitFor();
    assert.equal(repo.read("cart.py"), CODE.replace("    p", "    # @kizu[free]: include the tax\n    p"));
    await editor.page.locator(".activitybar .action-item:has(.codicon-eye)").click();
    await row("include the tax").waitFor();
  });

  it("shows an answer from the command line, and a scar beside its file", async () => {
    await kizu("resolve", "cart.py", "--answer", "Prices include it already.");
    await row("Prices include it already.").waitFor();

    await kizu("add", "limits.json:2", "why ten?");
    await row("why ten?").click();
    await editor.page.locator(".codelens-decoration", { hasText: "kept beside the file" }).waitFor();
    await editor.page.locator(".codelens-decoration a", { hasText: "Resolve" }).click();
    await row("why ten?").waitFor({ state: "detached" });
    await editor.page.locator(".activitybar .action-item:has(.codicon-eye) .badge").waitFor({ state: "hidden" });
  });

  it("flags an unreverted reject, reopens it by key, and shows what changed after the next answer", async () => {
    await kizu("add", "limits.json:2", "--reject");
    await kizu("resolve", "limits.json", "--answer", "Reverted.");
    await row("Not reverted").click();
    await editor.page.locator(".tab", { hasText: "limits.json (since the scar)" }).waitFor();
    await editor.page.keyboard.press("o");
    await editor.page.getByPlaceholder("What should the agent do here?").fill("it is still ten");
    await editor.page.keyboard.press("Enter");
    await row("Not reverted").waitFor({ state: "detached" });

    repo.write({ "limits.json": '{\n  "items": 5\n}\n' });
    await kizu("resolve", "limits.json", "--answer", "Now it is five.");
    await row('"items": 5').click();
    await editor.page.locator(".monaco-diff-editor .view-line", { hasText: "5" }).waitFor();
    await editor.runCommand("View: Close All Editors");
  });

  it("leaves one from a diff's context menu, and resolves it from its hover", async () => {
    const changed = CODE.replace("sum(", "max(");
    repo.write({ "cart.py": changed });
    await (await editor.openSourceControl()).getByText("cart.py").click();
    await editor.page.locator(".monaco-diff-editor").waitFor();
    // The lines move when the answer's thread opens, so an early click can miss.
    await eventually(async () => {
      await editor.page.keyboard.press("Escape");
      await lineWith("max(").click({ button: "right", position: { x: 60, y: 8 } });
      await editor.page.getByRole("menuitem", { name: "Leave a Scar" }).hover({ timeout: 3000 });
    }, 30_000);
    await editor.page.getByRole("menuitem", { name: "Reject This Line" }).hover();
    await editor.page.keyboard.press("Enter");
    await eventually(() => assert.match(repo.read("cart.py"), /@kizu\[reject\].*\n {4}return max/));

    const link = editor.page.locator(".monaco-hover:visible a", { hasText: "Resolve" });
    await eventually(async () => {
      await editor.page.mouse.move(0, 0);
      await lineWith("@kizu[reject]").hover({ position: { x: 60, y: 8 } });
      await link.waitFor({ timeout: 2000 });
    });
    await link.click();
    await eventually(() => assert.equal(repo.read("cart.py"), changed));
  });

  it("says when one waits for a save, and saves on request", async () => {
    await editor.openFile("cart.py", 1);
    await editor.page.keyboard.insertText("import math\n");
    await press("a");

    await editor.notification("once you save");
    assert.doesNotMatch(repo.read("cart.py"), /@kizu/);
    await editor.notification("once you save", "Save");
    await eventually(() => assert.match(repo.read("cart.py"), /^import math\n# @kizu\[ask\]/));
  });
});
