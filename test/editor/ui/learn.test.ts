import assert from "node:assert/strict";
import { kizu } from "../../support/kizu";
import { ModelServer } from "../../support/model-server";
import { Repo } from "../../support/repo";
import { type Editor, startEditor } from "../support/editor";
import { eventually } from "../support/eventually";

const RULES = "# Rules\n\n- [ ] @file No `alpha`\n\n  ```js bad\n  omega();\n  ```\n\n  ```js good\n  keep();\n  ```\n";

describe("learning in the editor", () => {
  let editor: Editor;
  let model: ModelServer;
  let repo: Repo;

  const picker = () => editor.page.locator(".quick-input-widget");
  const choose = (label: string) => picker().locator(".monaco-list-row", { hasText: label }).first().click();
  const lens = (text: string) => editor.page.locator(".codelens-decoration a", { hasText: text });

  before(async () => {
    model = await ModelServer.start();
    const code = "console.log(order);\nconsole.log(user);\nsleep(5);\neval(input);\n";
    repo = Repo.with(RULES, { "CLAUDE.md": "# Shop\n", "shop.js": code });
    await kizu(repo, "scar", "add", "shop.js:3", "no waiting");
    await kizu(repo, "scar", "add", "shop.js:2", "use the logger");
    await kizu(repo, "scar", "add", "shop.js:1", "--reject");
    const settings = { "kanzaki.baseUrl": model.url };
    editor = await startEditor({ folder: repo.root, settings });
  });

  after(async () => {
    await editor?.close();
    model.stop();
  });

  it("tests a rule on its examples from a CodeLens", async () => {
    await editor.openFile("rules.md");
    await lens("Test on 2 examples").click();
    await lens("1 of 2 judged rightly").waitFor();
    await editor.notification("Bad example 1: nothing was flagged");
  });

  it("learns from history, shows the diff, and writes it when accepted", async () => {
    await editor.runCommand("Kanzaki: Learn from History");
    await picker().getByText("Missing rule: No `console.log`").waitFor();
    await editor.page.locator(".multiDiffEditor .view-line", { hasText: "```js bad" }).first().waitFor();
    assert.equal(repo.read(".kanzaki/rules.md"), RULES);

    await choose("Accept");
    await editor.notification("Wrote .kanzaki/rules.md, CLAUDE.md");
    assert.match(repo.read(".kanzaki/rules.md"), /^- \[ \] No `console\.log`$/m);
    assert.equal(await editor.page.locator(".tab", { hasText: "Proposal" }).count(), 0);
  });

  it("makes a rule of a scar, and does not bring it up again once refused", async () => {
    await editor.page.locator(".activitybar .action-item:has(.codicon-eye)").click();
    const row = editor.page.locator(".part.sidebar .monaco-list-row", { hasText: "no waiting" });
    await row.hover();
    await row.getByRole("button", { name: "Make This a Rule" }).click();
    await picker().getByText("Missing rule: No `sleep`").waitFor();
    await choose("Refuse");
    await eventually(() => assert.equal(JSON.parse(repo.read(".git/kanzaki/complaints.json")).settled.length, 4));
    assert.doesNotMatch(repo.read(".kanzaki/rules.md"), /sleep/);
  });

  it("makes a rule of a selection", async () => {
    await editor.openFile("shop.js", 7);
    await editor.page.keyboard.press("Shift+End");
    await editor.runCommand("Kanzaki: Make This a Rule");
    await editor.page.getByPlaceholder("For example: use the logger").fill("never run input");
    await editor.page.keyboard.press("Enter");
    await picker().getByText("Missing rule: No `eval`").waitFor();
    await choose("Accept");
    await eventually(() => assert.match(repo.read("CLAUDE.md"), /^- No `eval`$/m));
    await editor.page.locator('.monaco-editor.focused[data-uri$="rules.md"]').waitFor();
  });

  it("runs refine in a terminal", async () => {
    await editor.runCommand("Kanzaki: Refine Guidelines");
    await choose("Edit the Command First");
    const screen = editor.page.locator(".terminal-wrapper.active .xterm-rows");
    await screen.getByText("kanzaki refine").first().waitFor();
    await screen.click({ force: true });
    await editor.page.keyboard.type("--budget 0\n");
    await eventually(async () => assert.match((await screen.textContent())!, /number.of.dollars/));
  });
});
