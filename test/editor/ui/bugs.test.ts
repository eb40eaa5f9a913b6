import assert from "node:assert/strict";
import { citeEvidence, RATE_LINE, stagedDefect } from "../../support/defect";
import { ModelServer } from "../../support/model-server";
import { filler, type Repo } from "../../support/repo";
import { type Editor, startEditor } from "../support/editor";
import { eventually } from "../support/eventually";

describe("looking for bugs through the editor's own controls", () => {
  let editor: Editor;
  let model: ModelServer;
  let repo: Repo;

  const status = (text: string) => editor.page.locator('.statusbar-item[id$="kanzaki.status"]').getByText(text);
  const choose = (text: string) => editor.page.locator(".quick-input-list .monaco-list-row", { hasText: text }).click();

  before(async () => {
    citeEvidence((model = await ModelServer.start()));
    repo = stagedDefect();
    editor = await startEditor({ folder: repo.root, env: model.env, settings: { "kanzaki.askAboveTokens": 8000 } });
  });

  after(async () => {
    await editor?.close();
    model.stop();
  });

  it("leads from the welcome of a project with no rules to a defect and its evidence", async () => {
    const sideBar = await editor.openSourceControl();
    await sideBar.locator(".scm-input").first().click();
    await editor.page.keyboard.type("Add up the basket");
    await editor.runCommand("Kanzaki: Focus on Review View");
    await editor.review.locator(".welcome-view").getByRole("button", { name: "Look for Bugs" }).click();
    await choose("Staged Changes");

    await status("Failed: 1 error").waitFor();
    assert.match(model.asked("suspicions")[0].prompt, /Add up the basket/);
    assert.equal(await editor.reviewRow("Minor defects").getAttribute("aria-expanded"), "false");
    await editor.problems();
    await editor.page.locator(".markers-panel .monaco-list-row", { hasText: RATE_LINE }).dblclick();
    await editor.page.locator('.monaco-editor.focused[data-uri$="rate.js"]').waitFor();
  });

  it("shows the defect in a thread, with a link to its evidence and a button for each action", async () => {
    const { page } = editor;
    const thread = page.locator(".review-widget");
    await editor.openFinding("total.js:3");
    for (const name of ["Fix Finding", "Hand Finding to the Agent"]) await thread.getByLabel(name).waitFor();

    await thread.getByLabel("Dismiss Finding").click();
    await page.getByPlaceholder("Why is this acceptable?").press("Escape");

    await thread.locator("a", { hasText: "rate.js:" }).click();
    await page.locator('.monaco-editor.focused[data-uri$="rate.js"]').waitFor();
  });

  it("offers every action on the defect but Go to Rule", async () => {
    await editor.reviewRow("total.js:3").click({ button: "right", position: { x: 80, y: 10 } });
    const items = editor.page.getByRole("menuitem");
    await items.filter({ hasText: "Dismiss" }).waitFor();
    const titles = (await items.allTextContents()).join();
    await editor.page.keyboard.press("Escape");
    assert.match(titles, /Fix.*Agent.*Dismiss/);
    assert.doesNotMatch(titles, /Go to Rule/);
  });

  it("asks before a large hunt, and says when it finds nothing", async () => {
    const dialog = editor.page.locator(".monaco-dialog-box", { hasText: "unusually large" });
    repo.write({ "total.js": filler(2000) });
    model.requests = [];

    await editor.runCommand("Kanzaki: Look for Bugs…");
    await choose("Working Tree");
    await dialog.waitFor();
    assert.deepEqual(model.requests, []);
    await dialog.getByRole("button", { name: "Review", exact: true }).click();

    await status("No defect found").waitFor();
  });

  it("colours @bugs and @intent as tags", async () => {
    repo.write({ ".kanzaki/rules.md": "- [ ] @file One\n- [ ] @bugs Two\n- [ ] @intent Three\n" });
    await eventually(() => editor.openFile(".kanzaki/rules.md"));
    await eventually(async () => {
      const [tag, bugs, intent, text] = await Promise.all(
        ["@file", "@bugs", "@intent", "Two"].map((it) => editor.colourOf(it)),
      );
      assert.deepEqual([bugs, intent, text === tag], [tag, tag, false]);
    });
  });
});
