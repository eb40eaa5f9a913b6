import assert from "node:assert/strict";
import { ModelServer } from "../../support/model-server";
import { Repo } from "../../support/repo";
import { type Editor, startEditor } from "../support/editor";
import { eventually } from "../support/eventually";

const GUIDE = "Run the tests with make.\n\n- Never `eval`.\n- Avoid `sleep`.\n";

describe("drafting rules in the editor", () => {
  let editor: Editor;
  let model: ModelServer;
  let repo: Repo;

  const row = (text: string) => editor.page.locator(".quick-input-list .monaco-list-row", { hasText: text });
  const confirm = () => editor.page.locator(".quick-input-widget").getByRole("button", { name: "OK" }).click();
  const holds = (...rules: string[]) =>
    eventually(() => assert.deepEqual(repo.read(".kanzaki/rules.md").match(/No `\w+`/g), rules));

  before(async () => {
    model = await ModelServer.start();
    repo = Repo.empty().commit({ "CLAUDE.md": GUIDE, "api/AGENTS.md": "Never `alert`.\n", "api/a.js": "" });
    editor = await startEditor({ folder: repo.root, settings: { "kanzaki.baseUrl": model.url } });
  });

  after(async () => {
    await editor?.close();
    model.stop();
  });

  it("offers the conventions first, writes the ticked rules, and shows what was left out", async () => {
    await editor.runCommand("Kanzaki: Create Rules");
    await row("Draft rules from CLAUDE.md, api/AGENTS.md").waitFor();
    await editor.page.keyboard.press("Enter");
    await row("Convention files").waitFor();
    await confirm();
    await row("warns · every file · from CLAUDE.md:4").click();
    await confirm();
    await holds("No `eval`", "No `alert`");

    await editor.notification("gave no rule", "Show What Was Left Out");
    await editor.page.locator(".view-line", { hasText: /CLAUDE\.md:1\s+Run.the.tests/ }).waitFor();
  });

  it("proposes the update when a source has changed", async () => {
    repo.write({ "api/AGENTS.md": "Never `prompt`.\n" });
    await editor.runCommand("Kanzaki: Learn from History");
    await row("Remove: No `alert`").waitFor();
    await confirm();
    await holds("No `eval`", "No `prompt`");
  });

  it("replays an unsaved rule from its CodeLens, with the cost first, and opens a finding in its commit", async () => {
    repo.commit({ "b.js": "fine();\nomega();\n" }).commit({ "b.js": "fine();\n" });
    const line = (text: string | RegExp) => editor.page.locator(".view-line", { hasText: text }).first();
    await editor.openFile("rules.md", 1);
    await editor.page.keyboard.insertText("- [ ] @file No `omega`\n\n");
    await editor.page.locator(".codelens-decoration", { hasText: "all 3 rules" }).locator("a").last().click();
    await row("The last 10 commits").click();

    const sent = model.requests.length;
    await editor.page.locator(".monaco-dialog-box", { hasText: "Commits to send: 3" }).waitFor();
    assert.equal(model.requests.length, sent);
    await editor.page.locator(".monaco-dialog-box").getByRole("button", { name: "Replay" }).click();
    await line(/1.stopped.·.2.passed/).waitFor();

    await editor.page.locator(".detected-link", { hasText: "b.js:2" }).waitFor();
    await editor.page.locator(".detected-link", { hasText: "b.js:2" }).click({ modifiers: ["ControlOrMeta"] });
    await editor.page.locator(".tab.active", { hasText: /b\.js \(\w{7}\)/ }).waitFor();
    await line(/^omega\(\);$/).waitFor();
  });
});
