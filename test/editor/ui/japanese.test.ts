import assert from "node:assert/strict";
import { Repo } from "../../support/repo";
import { type Editor, startEditor } from "../support/editor";
import { eventually } from "../support/eventually";

describe("an editor whose display language is Japanese", () => {
  let editor: Editor;

  before(async () => {
    const repo = Repo.with("## 本文（*.md）\n\n- [ ] ＠forbid(/要確認/) 「要確認」を残さない\n");
    editor = await startEditor({
      folder: repo.stage({ "設計/メモ.md": "# 設計\n\n期限は要確認。\n", "yarn.lock": "x\n" }).root,
      language: "ja",
    });
  });

  after(() => editor?.close());

  it("has the manifest's, the extension's and core's texts in Japanese", async () => {
    const sourceControl = await editor.openSourceControl();
    await sourceControl.locator('.action-label[aria-label^="ステージ済みの変更をレビュー"]').first().click();

    await editor.page.locator(".statusbar-item", { hasText: "不合格: エラー 1 件" }).waitFor();
    await eventually(async () =>
      assert.deepEqual(
        (await editor.problems()).map(({ file, line }) => `${file}:${line}`),
        ["設計/メモ.md:3"],
      ),
    );
    await editor.page.locator(".monaco-list-row", { hasText: /不合格.*ステージ済みの変更/ }).waitFor();
  });
});
