import assert from "node:assert/strict";
import type { Editor } from "./editor";
import { eventually } from "./eventually";

/** The new side of the live diff. */
export const LIVE_EDITOR = '.monaco-diff-editor .editor.modified .monaco-editor[data-uri^="kanzaki-live:"]';

/** UI tests and scripts: the live view as it is on screen. */
export class LiveView {
  constructor(private readonly editor: Editor) {}

  get diff() {
    return this.editor.page.locator(LIVE_EDITOR);
  }

  get rows() {
    // Its title changes with the stream, so it is found by its place below Review.
    return this.editor.page.locator(".sidebar .pane").nth(1).locator(".monaco-list-row");
  }

  get status() {
    return this.editor.page.locator('.statusbar-item[id$="kanzaki.live"]');
  }

  async start(): Promise<void> {
    await this.editor.runCommand("Kanzaki: Watch Changes");
    await this.focused();
  }

  focused(): Promise<void> {
    return this.editor.page.locator(`${LIVE_EDITOR}.focused`).waitFor();
  }

  async press(...keys: string[]): Promise<void> {
    for (const key of keys) await this.editor.page.keyboard.press(key);
  }

  /** The words that stand after the ends of lines. The file's name is among them. */
  remarks(): Promise<string[]> {
    return this.diff
      .locator('.view-line [class*="TextEditorDecorationType"]')
      .evaluateAll((spans) => spans.map((span) => getComputedStyle(span, "::after").content.slice(1, -1).trim()));
  }

  /** Waits until the diff names that file, and the cursor is there. */
  isAt(path: string, line: number): Promise<void> {
    return eventually(async () => {
      const remarks = await this.remarks();
      assert.ok(remarks.includes(path), `${path} is not among ${JSON.stringify(remarks)}`);
      assert.equal(await this.diff.locator(".active-line-number").innerText({ timeout: 1000 }), String(line));
    });
  }

  /** Waits until a screen reader would read the list so. */
  lists(...expected: (string | RegExp)[]): Promise<void> {
    return eventually(async () => {
      const labels = await this.rows.evaluateAll((rows) => rows.map((row) => row.ariaLabel!.trim()));
      const matched = labels.map((label, index) =>
        (expected[index] as RegExp)?.test?.(label) ? expected[index] : label,
      );
      assert.deepEqual(matched, expected);
    });
  }
}
