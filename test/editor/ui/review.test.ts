import assert from "node:assert/strict";
import { chmodSync } from "node:fs";
import type { Locator } from "playwright-core";
import { fixByCapitals } from "../../support/fixer";
import { Fault, ModelServer } from "../../support/model-server";
import { Repo } from "../../support/repo";
import { type Editor, startEditor } from "../support/editor";
import { eventually } from "../support/eventually";

const RULES = "# Rules\n\n- [ ] @file No `alpha`\n- [ ] !warn @forbid(/beta/) No beta\n";
const LINK = "[press me](command:workbench.action.closeWindow) <http://example.invalid> www.example.invalid";

describe("reviewing through the editor's own controls", () => {
  let editor: Editor;
  let model: ModelServer;
  let repo: Repo;

  const status = () => editor.page.locator('.statusbar-item[id$="kanzaki.status"]');
  const quickInput = () => editor.page.locator(".quick-input-box input");
  const expectProblems = (expected: string[]) =>
    eventually(async () => {
      const rows = await editor.problems();
      assert.deepEqual(
        rows.map(({ file, line, severity, code }) => `${file}:${line} ${severity} ${code}`),
        expected,
      );
    });

  async function chooseQuickFix(title: string): Promise<void> {
    const focused = editor.page.locator(".action-widget .monaco-list-row.focused");
    // The light bulb's own request, which follows a move of the cursor, can cancel this one.
    await eventually(async () => {
      if (!(await focused.isVisible())) await editor.page.keyboard.press("ControlOrMeta+.");
      await focused.filter({ hasText: "Fix: " }).waitFor({ timeout: 3000 });
    }, 30_000);
    while (!(await focused.textContent())!.includes(`${title}: `)) await editor.page.keyboard.press("ArrowDown");
    await editor.page.keyboard.press("Enter");
  }

  before(async () => {
    model = await ModelServer.start();
    repo = Repo.with(RULES);
    repo.git("config", "user.name", "Test");
    repo.git("config", "user.email", "test@example.com");
    repo.git("switch", "--quiet", "--create", "topic");
    repo.commit({ "committed.txt": "beta\n" });
    repo.stage({ "notes.txt": "one\nalpha\n" }).write({ "notes.txt": "unstaged\none\nalpha\n" });
    const settings = { "kanzaki.provider": "vscode" };
    editor = await startEditor({ folder: repo.root, settings, chatModel: { baseUrl: model.url } });
  });

  afterEach(() => void (model.script = (answer) => answer));

  after(async () => {
    await editor?.close();
    model.stop();
  });

  it("reveals the Review view and fills Problems from the button in Source Control, with the editor's chat model", async () => {
    model.on("verdicts", (answer) => JSON.stringify(answer).replace("It holds alpha.", LINK));
    const sourceControl = await editor.openSourceControl();

    await sourceControl.locator('.action-label[aria-label^="Review Staged"]').first().click();

    await expectProblems(["notes.txt:3 error rules.md:3"]);
    await status().getByText("Failed: 1 error").waitFor();
    await editor.reviewRow("Failed: 1 error").waitFor();
  });

  it("shows a command link from a model as text, wherever it appears", async () => {
    const { page } = editor;
    const expectText = async (place: Locator) => {
      await place.getByText("command:workbench.action.closeWindow").first().waitFor();
      assert.equal(
        await page
          .locator("a, .monaco-button")
          .filter({ hasText: /^press me$/ })
          .count(),
        0,
      );
    };
    await expectText(page.locator(".markers-panel"));

    // A row that is drawn again under the pointer shows no hover until the pointer comes back.
    await eventually(async () => {
      await page.mouse.move(0, 0);
      await editor.reviewRow("notes.txt:3").hover({ position: { x: 80, y: 10 } });
      await page.locator(".workbench-hover", { hasText: "notes.txt:3" }).waitFor({ timeout: 4000 });
    }, 30_000);
    await expectText(page.locator(".workbench-hover"));

    await editor.openFile("notes.txt", 3);
    await expectText(page.locator(".review-widget"));
    assert.equal(await page.locator(".review-widget .comment-body a").count(), 0);
    await editor.runCommand("Show or Focus Hover");
    await expectText(page.locator(".monaco-editor .monaco-hover"));
    await page.keyboard.press("Escape");

    model.on("edits", () => ({ edits: [], obstacle: LINK }));
    await chooseQuickFix("Fix");
    await editor.notification("no small fix", expectText);

    model.on("verdicts", () => Fault.status(400, { message: LINK }));
    await editor.runCommand("Kanzaki: Review File");
    await editor.notification("Some rules were not checked", expectText);
  });

  it("opens a rule from its link in Problems", async () => {
    await editor.runCommand("Notifications: Clear All Notifications");
    await editor.runCommand("Kanzaki: Review Staged");
    await expectProblems(["notes.txt:3 error rules.md:3"]);

    await editor.page.locator(".markers-panel a", { hasText: "rules.md:3" }).click();

    await editor.page.locator(".tab.active", { hasText: "rules.md" }).waitFor();
    await editor.page.locator(".statusbar-item", { hasText: "Ln 3, Col 1" }).waitFor();
  });

  it("fixes and dismisses from the keyboard", async () => {
    const { page } = editor;
    model.on("edits", () => ({ edits: [{ line: 3, original: ["alpha"], replacement: ["omega"] }] }));
    await editor.openFile("notes.txt", 3);

    await chooseQuickFix("Fix");
    await page.getByRole("button", { name: "Apply Fix" }).waitFor();
    await page.locator(".monaco-diff-editor .monaco-editor.focused").first().waitFor();
    await page.keyboard.press("ControlOrMeta+Enter");
    await expectProblems(["notes.txt:3 info rules.md:3"]);

    await page.keyboard.press("ControlOrMeta+z");
    await expectProblems(["notes.txt:3 error rules.md:3"]);

    await editor.openFile("notes.txt", 3);
    await chooseQuickFix("Dismiss");
    await page.getByPlaceholder("Why is this acceptable?").fill("It is a name");
    await page.keyboard.press("Enter");
    await status().getByText("Passed").waitFor();
  });

  it("commits after a pass, and says so when a hook changed the commit", async () => {
    repo.write({ ".git/hooks/pre-commit": "#!/bin/sh\necho more > hook.txt && git add hook.txt\n" });
    chmodSync(repo.path(".git/hooks/pre-commit"), 0o755);

    await editor.runCommand("Kanzaki: Review Staged and Commit");
    await editor.page.getByText("The commit is made if the review passes.").first().waitFor();
    await quickInput().fill("Add notes");
    await editor.page.keyboard.press("Enter");

    await editor.notification("differs from what was reviewed");
    assert.equal(repo.git("log", "-1", "--format=%s"), "Add notes\n");
  });

  it("offers to stage an edit to the rules that the pass rests on, and then commits", async () => {
    repo.write({ ".git/hooks/pre-commit": null }).stage({ "more.txt": "alpha\n" });
    repo.write({ ".kanzaki/rules.md": RULES.replace("@file", "!warn @file") });
    await editor.runCommand("Notifications: Clear All Notifications");

    await editor.runCommand("Kanzaki: Review Staged and Commit");
    await editor.page.getByText("The commit is made if the review passes.").first().waitFor();
    await quickInput().fill("Add more");
    await editor.page.keyboard.press("Enter");
    await status().getByText("Failed: 1 warning, 1 file not staged").waitFor();
    await editor.notification(".kanzaki/rules.md", "Stage and Commit");

    await eventually(() =>
      assert.equal(repo.git("show", "--format=%s", "--name-only"), "Add more\n\n.kanzaki/rules.md\nmore.txt\n"),
    );
  });

  it("reviews a range that is picked from the branches", async () => {
    await editor.runCommand("Kanzaki: Review a Range…");

    await editor.page.locator(".quick-input-list").getByText("main...HEAD").click();

    await expectProblems(["committed.txt:1 warning rules.md:4", "more.txt:1 warning rules.md:3"]);
  });

  it("has the range's review again after a reload, with no request", async () => {
    await status().getByText("Passed: 2 warnings").waitFor();
    model.requests = [];

    await editor.reload();

    await status().getByText("Passed: 2 warnings · main...HEAD").waitFor();
    assert.deepEqual(model.requests, []);
  });

  it("fixes all in one preview, and takes it back in one undo", async () => {
    const { page } = editor;
    fixByCapitals(model);
    repo.git("commit", "--all", "--allow-empty", "--no-verify", "--message", "Rest");
    repo.write({ "x.txt": "one\nbeta\ntwo\nbeta again\n", "y.txt": "beta\n", "z.txt": "hard beta\n" });
    const expectWarnings = (files: string[]) =>
      eventually(async () => {
        const warnings = (await editor.problems()).filter(({ severity }) => severity === "warning");
        assert.deepEqual(warnings.map(({ file }) => file).sort(), files);
      });
    await editor.runCommand("Kanzaki: Review Working Tree");
    await expectWarnings(["x.txt", "x.txt", "y.txt", "z.txt"]);

    await editor.runCommand("Kanzaki: Fix All Findings");
    await page.locator(".editor.modified .view-line", { hasText: /BETA.again/ }).waitFor();
    await page.locator(".tab.active .tab-label:not(.italic)", { hasText: "Proposed Fixes" }).waitFor();
    await page.getByRole("button", { name: "Apply Fix" }).click();
    await expectWarnings(["z.txt"]);

    await page.locator('.monaco-editor.focused[data-uri$="x.txt"]').waitFor();
    await page.keyboard.press("ControlOrMeta+z");
    await expectWarnings(["x.txt", "x.txt", "y.txt", "z.txt"]);
  });
});
