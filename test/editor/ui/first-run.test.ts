import assert from "node:assert/strict";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { starterText } from "../../../src/core/rules/starters/starters";
import { ModelServer } from "../../support/model-server";
import { Repo, tempFolder } from "../../support/repo";
import { type Editor, startEditor } from "../support/editor";
import { eventually } from "../support/eventually";

describe("a first run in Restricted Mode", () => {
  const gitTrace = join(tempFolder(), "trace");
  let repo: Repo;
  let editor: Editor;
  let model: ModelServer;
  const lineWith = (text: string) => editor.page.locator(".view-line", { hasText: text }).first();

  before(async () => {
    model = await ModelServer.start();
    const rules = "- [ ] @file No `alpha`\n- [ ] @forbid(/beta/) No beta\n";
    repo = Repo.empty().commit({ "a.ts": "", "b.ts": "", "README.md": "", "notes/.kanzaki/rules.md": rules });
    repo.stage({ "notes/today.txt": "alpha\nbeta\n" });
    writeFileSync(gitTrace, "");
    const settings = { "workbench.welcomePage.walkthroughs.openOnInstall": true };
    const env = { ...model.env, GIT_TRACE: gitTrace };
    editor = await startEditor({ folder: repo.root, restricted: true, env, settings });
    const { page } = editor;

    await editor.notification("A short walkthrough", "Get Started");
    await page.locator(".getting-started-step").getByRole("button", { name: "Create Rules" }).click();
    await page.locator(".quick-input-list .monaco-list-row", { hasText: /Code\s*English/ }).click();
    await lineWith("Review rules").waitFor();
  });

  after(async () => {
    await editor?.close();
    model.stop();
  });

  it("offers the walkthrough, which leads to a starter set", () => {
    assert.equal(repo.read(".kanzaki/rules.md"), starterText("code"));
  });

  it("colours a severity, a tag, a pattern and the text each in its own way", async () => {
    await eventually(async () => {
      const colours = await Promise.all(["!warn", "@file", "{7}", "No real password"].map((it) => editor.colourOf(it)));
      assert.equal(new Set(colours).size, 4);
    });
  });

  it("counts a heading's files without running git", async () => {
    await lineWith("3 files match").waitFor();
    assert.equal(readFileSync(gitTrace, "utf8"), "");
  });

  it("reports a format error as it is typed, and fixes it from the keyboard", async () => {
    const { keyboard } = editor.page;
    await lineWith("Review rules").click();
    await keyboard.press("End");
    await keyboard.insertText("\n- [ ] !warning Names are clear");
    await editor.page.locator(".squiggly-error").first().waitFor();

    await eventually(async () => {
      await keyboard.press("ControlOrMeta+.");
      await editor.page.locator(".action-widget").getByText("Change to !warn").waitFor({ timeout: 2000 });
    });
    await keyboard.press("Enter");
    await lineWith("!warn Names are clear").waitFor();
    await editor.page.locator(".squiggly-error").waitFor({ state: "detached" });
  });

  it("runs and sends nothing until the workspace is trusted", async () => {
    const found = async () => (await editor.problems()).filter(({ file }) => file === "notes/today.txt");
    await editor.openFile("today.txt");
    await editor.runCommand("Kanzaki: Review Staged");

    await editor.notification("Restricted Mode");
    assert.deepEqual([await found(), model.requests, readFileSync(gitTrace, "utf8")], [[], [], ""]);

    await editor.notification("Restricted Mode", "Manage Workspace Trust");
    await editor.page
      .locator(".workspace-trust-editor")
      .getByRole("button", { name: /^Trust/ })
      .first()
      .click();
    await eventually(async () => assert.equal((await found())[0]?.message, "No beta"), 60_000);
    assert.deepEqual(model.requests, []);
  });

  it("does not offer the walkthrough again, and opens it by its command", async () => {
    const { page } = editor;
    await editor.runCommand("File: Save All Files");
    await editor.reload();
    await editor.runCommand("Kanzaki: Get Started");
    await page.locator(".getting-started-step", { hasText: "Write down what matters" }).waitFor();

    await editor.runCommand("Notifications: Show Notifications");
    await page.locator(".notifications-center.visible").waitFor();
    assert.equal(await page.getByText("A short walkthrough").count(), 0);
  });
});
