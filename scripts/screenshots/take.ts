// Takes the pictures in docs/images/ in a real VS Code. Run it with `npm run screenshots`.
import assert from "node:assert/strict";
import { join } from "node:path";
import { createExample } from "../../examples/create.mjs";
import { startEditor, type Editor } from "../../test/editor/support/editor";
import { eventually } from "../../test/editor/support/eventually";
import { tempFolder } from "../../test/support/repo";
import { startExampleModel } from "./example-model";
import { stageWatch, stageWorktrees } from "./watch";

const images = join(__dirname, "../../docs/images");

/** Panes slide, and colours are drawn a moment after the text. */
const SETTLE_MS = 2000;

const settings = {
  "workbench.hover.delay": 60_000,
  "editor.lightbulb.enabled": "off",
  "workbench.colorTheme": "Default Dark Modern",
  "editor.minimap.enabled": false,
  "editor.renderWhitespace": "none",
  "breadcrumbs.enabled": false,
  "diffEditor.renderSideBySide": false,
  "kanzaki.model": "scripted-example",
};

async function widenSideBar({ page, review }: Editor): Promise<void> {
  const { x, width } = (await review.boundingBox())!;
  await page.mouse.move(x + width, 300);
  await page.mouse.down();
  await page.mouse.move(500, 300, { steps: 4 });
  await page.mouse.up();
}

async function photograph(editor: Editor, name: string): Promise<void> {
  await editor.page.mouse.move(900, 5);
  await editor.page.waitForTimeout(SETTLE_MS);
  const spinners = editor.page.locator(".statusbar .codicon-modifier-spin, .sidebar .codicon-tree-item-loading");
  await eventually(async () => assert.equal(await spinners.count(), 0), 60_000);
  await editor.screenshot(join(images, `${name}.png`));
}

async function main(): Promise<void> {
  const folder = join(tempFolder(), "shop");
  await createExample(folder);
  const model = await startExampleModel();
  const editor = await startEditor({ folder, env: model.env, settings });

  try {
    await editor.page.setViewportSize({ width: 1360, height: 900 });
    const sourceControl = await editor.openSourceControl();
    await sourceControl.locator('.action-label[aria-label^="Review Staged"]').first().click();
    await editor.reviewRow("Failed: 5 errors").waitFor();
    await widenSideBar(editor);
    await editor.reviewRow("refunds.js:16").click();
    await editor.problems();
    await photograph(editor, "review");

    await editor.reviewRow("refunds.js:16").hover();
    await editor.reviewRow("refunds.js:16").getByLabel("Fix Finding").click();
    await editor.page.getByRole("button", { name: "Apply Fix" }).waitFor();
    await editor.runCommand("View: Toggle Panel Visibility");
    await photograph(editor, "fix");

    await stageWatch(editor);
    await photograph(editor, "watch");

    await stageWorktrees(editor, folder);
    await photograph(editor, "worktrees");
  } finally {
    await editor.close();
    model.stop();
  }
}

void main();
