import { isDeepStrictEqual } from "node:util";
import { t } from "@vscode/l10n";
import { KanzakiError } from "../system/error";
import { compareLines } from "../text/compare-lines";
import { lineFollower, type FollowedLine } from "../text/follow-line";
import { lineChangesIn } from "../text/line-changes";
import { LineIndex, splitEditorLines } from "../text/lines";
import type { TextEdit } from "../text/ranges";

/** An edit in the model's words: the lines `original`, which start at `line`, become `replacement`. */
export interface ProposedEdit {
  line: number;
  original: string[];
  replacement: string[];
}

/** Replaces `count` lines, at least one, from the index `start`. */
export interface LineEdit {
  start: number;
  count: number;
  lines: string[];
}

const MOST_LINES = 100;

/** Finds each edit's place by its text, since models miscount. Refuses all of them if one is unsound. */
export function placeEdits(proposed: ProposedEdit[], lines: string[], isEditable: (index: number) => boolean) {
  const edits = proposed.map((edit) => place(edit, lines, isEditable)).sort((a, b) => a.start - b.start);

  if (edits.some(({ start, count }, index) => start + count > (edits[index + 1]?.start ?? Infinity))) {
    throw mismatch();
  }
  if (edits.reduce((sum, edit) => sum + Math.max(edit.count, edit.lines.length), 0) > MOST_LINES) {
    throw new KanzakiError(
      "too-large",
      t`The model's fix changes more than ${MOST_LINES} lines. Fix it by hand, or copy the feedback to a coding agent.`,
    );
  }
  return edits.filter((edit) => !isDeepStrictEqual(edit.lines, lines.slice(edit.start, edit.start + edit.count)));
}

export function applyEdits(lines: string[], edits: LineEdit[]): string[] {
  return edits.reduceRight((edited, edit) => edited.toSpliced(edit.start, edit.count, ...edit.lines), lines);
}

/** Where one of `lines` is after the edits. A diff of the whole file could take it for an equal line nearby. */
export async function followEdits({ line, isGone }: FollowedLine, lines: string[], edits: LineEdit[]) {
  const above = edits.filter(({ start, count }) => start + count < line);
  const shift = above.reduce((sum, edit) => sum + edit.lines.length - edit.count, 0);
  const own = edits.find(({ start, count }) => start < line && line <= start + count);
  if (!own) {
    return { line: line + shift, isGone };
  }
  const inside = (await lineFollower(lines.slice(own.start, own.start + own.count), own.lines))(line - own.start);
  return { line: own.start + shift + inside.line, isGone: isGone || inside.isGone };
}

/** The edits that turn `text` into `lines`, last first. Other lines keep their ends, and new ones take the end nearby. */
export async function textEditsTo(text: string, lines: string[]): Promise<TextEdit[]> {
  const index = new LineIndex(text);
  const old = splitEditorLines(text);
  return lineChangesIn(await compareLines(old, lines))
    .map(({ before: { start, count }, after }) => {
      const added = lines.slice(after.start - 1, after.start - 1 + after.count);
      const lineEnd = index.ending(start) || index.ending(start - 1) || index.ending(1) || "\n";
      if (start + count <= old.length) {
        const text = added.map((line) => line + lineEnd).join("");
        return { start: index.start(start), end: index.start(start + count), text };
      }
      // The last line has no end, so the edit starts with the end of the line above.
      const above = index.start(start - 1) + index.at(start - 1).length;
      return start === 1
        ? { start: 0, end: text.length, text: added.join(lineEnd) }
        : { start: above, end: text.length, text: added.map((line) => lineEnd + line).join("") };
    })
    .reverse();
}

function place(edit: ProposedEdit, lines: string[], isEditable: (index: number) => boolean): LineEdit {
  const original = edit.original.flatMap(splitEditorLines);
  const standsAt = (start: number) =>
    original.every((text, offset) => isEditable(start + offset) && lines[start + offset]?.trimEnd() === text.trimEnd());
  const distance = (start: number) => Math.abs(start + 1 - edit.line);

  const [start] = [...lines.keys()].filter(standsAt).sort((a, b) => distance(a) - distance(b));
  if (start === undefined || original.length === 0) {
    throw mismatch();
  }
  return { start, count: original.length, lines: edit.replacement.flatMap(splitEditorLines) };
}

function mismatch(): KanzakiError {
  return new KanzakiError("bad-input", t`The model's fix does not fit the file. Ask again, or fix it by hand.`);
}
