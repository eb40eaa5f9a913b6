import { t } from "@vscode/l10n";
import * as vscode from "vscode";
import type { Shown } from "../../core/live/live";
import type { Position } from "../../core/watch/position";
import { timeOf } from "../../core/watch/wording";
import { color, linesAt, lineStyle, remark, remarkStyle } from "./decorations";
import { editorsOf, SIDES } from "./sides";

const LARGEST_SMALL_GAP = 15;

/** What is drawn over the diff: the file's name, the hunk that keys act on, seen hunks, and a note on the file. */
export class Marks implements vscode.Disposable {
  private readonly styles = {
    name: lineStyle({
      after: { margin: "0 0 0 2em", color: color("button.foreground"), backgroundColor: color("button.background") },
    }),
    top: lineStyle({ borderStyle: "solid", borderWidth: "1px 0 0 0", borderColor: color("focusBorder") }),
    bottom: lineStyle({ borderStyle: "solid", borderWidth: "0 0 1px 0", borderColor: color("focusBorder") }),
    seen: lineStyle({ opacity: "0.45" }),
    remark: remarkStyle(),
  };

  draw(shown: Shown | undefined, note: string | undefined, seenIds: ReadonlySet<string>): void {
    const { file, hunk, line = 1 } = shown?.position ?? {};
    const seen = file?.hunks.filter(({ id }) => seenIds.has(id)) ?? [];
    const hasLines = hunk !== undefined && hunk.before.count + hunk.after.count > 0;
    for (const side of SIDES) {
      const { start, count } = hunk?.[side] ?? { start: 1, count: 0 };
      const seenLines = seen.flatMap((it) => linesAt(it[side].start, it[side].count));
      for (const editor of editorsOf(side)) {
        editor.setDecorations(this.styles.top, hasLines ? linesAt(start) : []);
        editor.setDecorations(this.styles.bottom, count > 0 ? linesAt(start + count - 1) : []);
        editor.setDecorations(this.styles.seen, seenLines);
      }
    }

    const hint = shown ? note : t`Changes appear here as they are written. Press ? for the keys.`;
    for (const editor of editorsOf("after")) {
      editor.setDecorations(
        this.styles.name,
        shown ? linesForName(editor.document, shown.position).map((it) => remark(it, nameOf(shown))) : [],
      );
      editor.setDecorations(this.styles.remark, [
        ...(hint ? [remark(line, hint)] : []),
        ...seen.map((it) => remark(it.after.start, `✓ ${t`seen`}`)),
      ]);
    }
  }

  /** Or the next file's text would stand under this one's name for a moment. */
  clearName(): void {
    editorsOf("after").forEach((editor) => editor.setDecorations(this.styles.name, []));
  }

  dispose(): void {
    vscode.Disposable.from(...Object.values(this.styles)).dispose();
  }
}

/** A tab cannot be renamed, so the name stands by the cursor, where the user looks. */
function nameOf({ position: { file }, operation }: Shown): string {
  const name = operation ? `${file.path} · ${operation.tool} ${timeOf(operation)}` : file.path;
  return `\u00A0${name}\u00A0`;
}

/** Near the cursor, but not on its line, which may have remarks of its own. */
function linesForName(document: vscode.TextDocument, { line, hunk: { before, after } }: Position): number[] {
  // Only one end of the gap that many removed lines leave is on the screen.
  const hasGap = after.count === 0 && before.count > LARGEST_SMALL_GAP;
  const groups = hasGap
    ? [
        [after.start - 1, after.start - 2, after.start - 3],
        [after.start, after.start + 1],
      ]
    : [[line - 1, line - 2, line + 1]];
  const lines = groups.flatMap((group) => shortestOf(document, group) ?? []);
  return lines.length > 0 ? lines : [line];
}

/** The end of a long line is out of view. */
function shortestOf(document: vscode.TextDocument, lines: number[]): number | undefined {
  const lengthOf = (line: number) => document.lineAt(line - 1).text.length;
  return lines.filter((it) => it >= 1 && it <= document.lineCount).sort((a, b) => lengthOf(a) - lengthOf(b))[0];
}
