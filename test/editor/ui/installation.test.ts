import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { mkdirSync, mkdtempSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { type Editor, startEditor } from "../support/editor";
import { eventually } from "../support/eventually";

describe("an editor with the .vsix installed", () => {
  let editor: Editor;

  before(async () => {
    const folder = mkdtempSync(join(tmpdir(), "repository-"));
    execFileSync("git", ["init", "--quiet", folder]);
    mkdirSync(join(folder, "config"));
    writeFileSync(join(folder, "config/broken.json"), '{\n  "key":\n}\n');
    editor = await startEditor({ folder });
  });

  after(() => editor?.close());

  it("lists Kanzaki in the Extensions view", async () => {
    await editor.runCommand("Extensions: Show Installed Extensions");

    const names = editor.page.locator(".extension-list-item .name");
    await eventually(async () => assert.deepEqual(await names.allTextContents(), ["Kanzaki"]));
  });

  it("shows a changed file in Source Control, and its problem in Problems", async () => {
    const sourceControl = await editor.openSourceControl();
    await sourceControl.getByText("broken.json").click();

    const problem = { file: "config/broken.json", line: 3, severity: "error", message: "Value expected" };
    await eventually(async () =>
      assert.deepEqual(await editor.problems(), [{ ...problem, source: "json", code: "516" }]),
    );
  });
});
