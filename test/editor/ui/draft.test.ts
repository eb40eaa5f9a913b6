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
});
