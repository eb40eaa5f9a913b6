import { t } from "@vscode/l10n";
import * as vscode from "vscode";
import { isScarLine } from "../../../core/scars/marker";
import { splitLines } from "../../../core/text/lines";
import { linesIn, timeOf, type Hunk, type Shown, type Position } from "../../../core/watch";
import { editorsOf, SIDES, type Side } from "../diff/sides";
import { annotation, annotationStyle, color, linesAt, lineStyle } from "./styles";

/** After a deletion of more lines than this, the lines above and below it may not both be on screen. */
const LARGE_DELETION = 15;

/** What is drawn over the diff: the file's name, the hunk that keys act on, seen hunks, and a note on the file. */
export class HunkDecorations implements vscode.Disposable {
  private readonly styles = {
    name: lineStyle({
      after: { margin: "0 0 0 2em", color: color("button.foreground"), backgroundColor: color("button.background") },
    }),
    top: lineStyle({ borderStyle: "solid", borderWidth: "1px 0 0 0", borderColor: color("focusBorder") }),
    bottom: lineStyle({ borderStyle: "solid", borderWidth: "0 0 1px 0", borderColor: color("focusBorder") }),
    seen: lineStyle({ opacity: "0.45" }),
    annotation: annotationStyle(),
  };

  draw(shown: Shown | undefined, note: string | undefined, seenIds: ReadonlySet<string>): void {
    const { file, hunk, line = 1 } = shown?.position ?? {};
    const seen = file?.hunks.filter(({ id }) => seenIds.has(id)) ?? [];
    const hasLines = hunk !== undefined && hunk.before.count + hunk.after.count > 0;
    for (const side of SIDES) {
      const { start, count } = hunk?.[side] ?? { start: 1, count: 0 };
      const seenLines = seen.flatMap((it) => linesToDim(it, side, file?.after ?? ""));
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
        shown ? linesForName(editor.document, shown.position).map((it) => annotation(it, nameOf(shown))) : [],
      );
      editor.setDecorations(this.styles.annotation, [
        ...(hint ? [annotation(line, hint)] : []),
        ...seen.map((it) => annotation(it.after.start, `✓ ${t`seen`}`)),
      ]);
    }
  }

  /** Call it before the text changes, so that the next file never shows under this file's name. */
  clearFileName(): void {
    editorsOf("after").forEach((editor) => editor.setDecorations(this.styles.name, []));
  }

  dispose(): void {
    vscode.Disposable.from(...Object.values(this.styles)).dispose();
  }
}

/** The lines of a seen hunk, without its scars, which must stay easy to read. */
function linesToDim(hunk: Hunk, side: Side, after: string): vscode.Range[] {
  const { start, count } = hunk[side];
  if (side === "before" || hunk.idWithoutScars === undefined) {
    return linesAt(start, count);
  }
  return linesIn(splitLines(after), hunk.after).flatMap((text, index) =>
    isScarLine(text) ? [] : linesAt(start + index),
  );
}

/** The API cannot rename a tab, so the file's name is drawn beside the cursor. */
function nameOf({ position: { file }, operation }: Shown): string {
  const name = operation ? `${file.path} · ${operation.tool} ${timeOf(operation)}` : file.path;
  return `\u00A0${name}\u00A0`;
}

/** Where the name goes: near the cursor, but not on its line, which may have other annotations. */
function linesForName(document: vscode.TextDocument, { line, hunk: { before, after } }: Position): number[] {
  const isLargeDeletion = after.count === 0 && before.count > LARGE_DELETION;
  const groups = isLargeDeletion
    ? [
        [after.start - 1, after.start - 2, after.start - 3],
        [after.start, after.start + 1],
      ]
    : [[line - 1, line - 2, line + 1]];
  const lines = groups.flatMap((group) => shortestOf(document, group) ?? []);
  return lines.length > 0 ? lines : [line];
}

/** The name follows the line's text, so after a long line it would be out of view. */
function shortestOf(document: vscode.TextDocument, lines: number[]): number | undefined {
  const lengthOf = (line: number) => document.lineAt(line - 1).text.length;
  return lines.filter((it) => it >= 1 && it <= document.lineCount).sort((a, b) => lengthOf(a) - lengthOf(b))[0];
}
