import { isDeepStrictEqual } from "node:util";
import { t } from "@vscode/l10n";
import { KanzakiError } from "../system/error";
import { splitEditorLines } from "../text/lines";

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
