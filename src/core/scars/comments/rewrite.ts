import { LineIndex } from "../../text/lines";
import type { TextEdit } from "../../text/ranges";
import { languageOf } from "../languages/languages";
import { formatScar } from "../marker";
import type { ScarComment } from "./find";
import { escapeForComment, wordsOf, type Wording } from "./wording";

/** The edit that takes a scar out of the text in which it was found. */
export function removalEdit(
  source: string | LineIndex,
  { start, end, line, lastLine, isAlone }: ScarComment,
): TextEdit {
  const lines = typeof source === "string" ? new LineIndex(source) : source;
  const { text } = lines;
  if (isAlone) {
    // A file without a final newline stays so.
    const previousEnd = lines.ending(lastLine) ? "" : lines.ending(line - 1);
    return { start: lines.start(line) - previousEnd.length, end: lines.start(lastLine + 1), text: "" };
  }

  const before = text.slice(lines.start(line), start);
  const after = text.slice(end, lines.start(lastLine + 1));
  if (before.trim() === "" || (/\s$/.test(before) && after.trim() !== "")) {
    return { start, end: end + after.length - after.trimStart().length, text: "" };
  }
  return after.trim() === ""
    ? { start: start - before.length + before.trimEnd().length, end, text: "" }
    : { start, end, text: /\w$/.test(before) && /^\w/.test(after) ? " " : "" };
}

/** The edit that changes a scar's kind or text. */
export function rewordingEdit(path: string, text: string, comment: ScarComment, wording: Wording): TextEdit {
  const language = languageOf(path, text);
  const words = wordsOf(wording);
  return {
    ...comment.words,
    text: formatScar(language ? escapeForComment(words, comment.close, comment.context, language) : words),
  };
}
