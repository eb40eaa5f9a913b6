import assert from "node:assert/strict";
import { kizu } from "../../support/kizu";
import { Fault, ModelServer } from "../../support/model-server";
import { Repo } from "../../support/repo";
import { type Editor, startEditor } from "../support/editor";
import { eventually } from "../support/eventually";

const RULES = "# Rules\n\n- [ ] @file No `alpha`\n\n  ```js bad\n  omega();\n  ```\n\n  ```js good\n  keep();\n  ```\n";
const GUIDE = "# Shop\n\n- No `console.log` please.\n  Ask before you change a level.\n";

describe("learning in the editor", () => {
  let editor: Editor;
  let model: ModelServer;
  let repo: Repo;

  const picker = () => editor.page.locator(".quick-input-widget");
  const choose = (label: string) => picker().locator(".monaco-list-row", { hasText: label }).first().click();
  const lens = (text: string) => editor.page.locator(".codelens-decoration a", { hasText: text });

  /** Each test icon in the gutter, with the number of the line beside it. */
  const marks = () =>
    editor.page.locator(".testing-run-glyph").evaluateAll((glyphs) => {
      const numbers = [...document.querySelectorAll(".line-numbers")];
      return glyphs
        .map((glyph) => {
          const { top } = glyph.getBoundingClientRect();
          const line = numbers.find((it) => Math.abs(it.getBoundingClientRect().top - top) < 1)?.textContent;
          return `${line} ${/codicon-testing-([a-z]+)/.exec(glyph.className)?.[1]}`;
        })
        .sort();
    });

  before(async () => {
    model = await ModelServer.start();
    const code = "console.log(order);\nconsole.log(user);\nsleep(5);\neval(input);\n";
    repo = Repo.with(RULES, { "CLAUDE.md": GUIDE, "shop.js": code });
    await kizu(repo, "scar", "add", "shop.js:3", "no waiting");
    await kizu(repo, "scar", "add", "shop.js:2", "use the logger");
    await kizu(repo, "scar", "add", "shop.js:1", "--reject");
    const settings = { "kanzaki.baseUrl": model.url, "testing.saveBeforeTest": false };
    editor = await startEditor({ folder: repo.root, settings });
  });

  after(async () => {
    await editor?.close();
    model.stop();
  });

  it("says that nothing was judged when the model refuses the test", async () => {
    model.script = () => Fault.status(401);
    await editor.openFile("rules.md");
    await lens("Test on 2 examples").click();
    await lens("2 not checked").waitFor();
    await editor.notification("Run Kanzaki: Choose Model");
    assert.equal(await lens("judged").count(), 0);
    model.script = (answer) => answer;
  });

  it("marks each example where it stands, and tests unsaved text from the gutter", async () => {
    await lens("2 not checked").click();
    await lens("1 of 2 judged rightly").waitFor();
    await eventually(async () => assert.deepEqual(await marks(), ["3 failed", "5 failed", "9 passed"]));
    await editor.page.getByText("Misjudged: nothing was flagged").first().waitFor();

    await editor.openFile("rules.md", 6);
    await editor.page.keyboard.press("End");
    await editor.page.keyboard.insertText(" // alpha");
    await lens("Test on 2 examples").waitFor();
    await eventually(async () => assert.deepEqual(await marks(), ["3 run", "5 run", "9 run"]));
    await editor.page.locator(".testing-run-glyph").last().click();
    await lens("2 of 2 judged rightly").waitFor();
    await eventually(async () => assert.deepEqual(await marks(), ["3 passed", "5 passed", "9 passed"]));
  });

  it("learns from history, shows the diff, and adds it to unsaved edits when accepted", async () => {
    model.on("guidelines", ({ guidelines }) => ({
      guidelines: guidelines.map((it) => ({ ...it, text: it.text.replace(", anywhere", "") })),
    }));
    await editor.runCommand("Kanzaki: Learn from History");
    await picker().getByText("Missing rule: No `console.log`").waitFor();
    await editor.page.locator(".multiDiffEditor .view-line", { hasText: "```js bad" }).first().waitFor();
    await picker().getByText("Removes this from CLAUDE.md: - No `console.log` please.").waitFor();

    repo.write({ "CLAUDE.md": `${GUIDE}\nNewer.\n` });
    await choose("Accept");
    await editor.notification("Save .kanzaki/rules.md for it to take effect");
    assert.equal(repo.read(".kanzaki/rules.md"), RULES);
    assert.match(repo.read("CLAUDE.md"), /^- No `console\.log`\n\n {2}Ask before you change a level\.\n[^]*Newer/m);
    assert.equal(await editor.page.locator(".tab", { hasText: "Proposal" }).count(), 0);

    await editor.runCommand("File: Save All Files");
    await eventually(() =>
      assert.match(repo.read(".kanzaki/rules.md"), /\/\/ alpha\n[^]*^- \[ \] No `console\.log`$/m),
    );
  });

  it("makes a rule of a scar, from its row or its line, and says when it was refused before", async () => {
    await editor.page.locator(".activitybar .action-item:has(.codicon-eye)").click();
    const row = editor.page.locator(".part.sidebar .monaco-list-row", { hasText: "no waiting" });
    await row.hover();
    await row.getByRole("button", { name: "Make This a Rule" }).click();
    await picker().getByText("Missing rule: No `sleep`").waitFor();
    await choose("Refuse");
    await eventually(() => assert.equal(JSON.parse(repo.read(".git/kanzaki/complaints.json")).settled.length, 4));
    assert.doesNotMatch(repo.read(".kanzaki/rules.md"), /sleep/);

    await editor.openFile("shop.js");
    await eventually(async () => assert.equal(await lens("Make This a Rule").count(), 3));
    await lens("Make This a Rule").last().click();
    await picker().getByText("You refused a rule like this").waitFor();
    await choose("Not Now");
  });

  it("makes a rule of a defect, from its thread", async () => {
    repo.stage({ "pay.js": "BUG(order);\n" });
    await editor.runCommand("Kanzaki: Look for Bugs…");
    await choose("Staged");
    await editor.openFinding("pay.js:1");
    await editor.page.locator(".review-widget").getByRole("button", { name: "Make This a Rule" }).click();
    await picker().getByText("a defect that you chose").waitFor();
    await choose("Not Now");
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
