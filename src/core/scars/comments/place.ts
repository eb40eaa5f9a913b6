import { t } from "@vscode/l10n";
import { KanzakiError } from "../../system/error";
import { LineIndex } from "../../text/lines";
import { applyEdit, type TextEdit } from "../../text/ranges";
import { isAscii } from "../files/text-file";
import { languageOf, layoutOf } from "../languages/languages";
import type { Language, CommentLayout } from "../languages/layout";
import { formatScar, type ScarWords } from "../marker";
import { findScars, type ScarComment } from "./find";
import { firstFreeLine, isBoundToLineAbove } from "./protected-lines";
import { escapeForComment, wordsOf, type Wording } from "./wording";

export interface Placement {
  /** Inserts one whole line. */
  edit: TextEdit;
  /** As it stands after the edit. */
  comment: ScarComment;
}

const MAX_LENGTH = 2_000_000;
/** A comment more lines away than this would point at nothing. */
const MAX_DISTANCE = 200;
/** Each trial parses the text again. */
const MAX_TRIALS = 8;

const DECLARED_ENCODING = /^(?:.*\n)?(?:#(?! @kizu).*coding[:=]|<\?xml.*encoding\s*=|@charset)[\s"']*([\w-]+)/;

/**
 * Works out the insertion that puts a scar on `line`, or "beside" if no comment is safe there. For a deletion at the
 * end of the file, `line` may be the one after the last.
 */
export async function placeScar(
  path: string,
  text: string,
  line: number,
  wording: Wording,
): Promise<Placement | "beside"> {
  const words = wordsOf(wording);
  const lines = new LineIndex(text);
  if (!Number.isInteger(line) || line < 1 || line > lines.count + 1) {
    throw new KanzakiError("bad-input", t`${path} has no line ${line}. Its last line is ${lines.count}.`);
  }

  // Editors, compilers and git disagree on whether a lone CR ends a line.
  const language = text.length > MAX_LENGTH || /\r(?!\n)/.test(text) ? undefined : languageOf(path, text);
  const layout = await layoutOf(language, text);
  if (!language || !layout || !fitsDeclaredEncoding(text, words)) {
    return "beside";
  }

  let trials = 0;
  for (const edit of insertions(lines, line, words, language, layout)) {
    // Check by parsing: the new line must be read as a comment, and nothing more.
    const scars = await findScars(path, applyEdit(text, edit));
    const comment = scars.find((it) => it.isAlone && it.line === it.lastLine && it.line === lines.lineOf(edit.start));
    if (comment || ++trials === MAX_TRIALS) {
      return comment ? { edit, comment } : "beside";
    }
  }
  return "beside";
}

export function fitsDeclaredEncoding(text: string, words: ScarWords): boolean {
  return isAscii(words.text) || /^utf/i.test(DECLARED_ENCODING.exec(text)?.[1] ?? "utf");
}

/** The candidate insertions. Lines above come first, so that a scar is read before its line. */
function* insertions(lines: LineIndex, target: number, words: ScarWords, language: Language, layout: CommentLayout) {
  const end = lines.count === 0 || lines.ending(lines.count) ? lines.count + 1 : lines.count;
  const [first, last] = [Math.max(firstFreeLine(lines), target - MAX_DISTANCE), Math.min(end, target + MAX_DISTANCE)];
  const range = Array.from({ length: last - first + 1 }, (_, index) => first + index);
  const isComment = (offset: number) => layout.commentAt(offset) !== undefined;

  for (const line of [...range.filter((it) => it <= target).reverse(), ...range.filter((it) => it > target)]) {
    const start = lines.start(line);
    const style = layout.styleAt(start);
    if (style && !isBoundToLineAbove(lines, line, isComment)) {
      const indentation = style.isUnindented ? "" : (/^[ \t]*/.exec(lines.nextNonBlank(line))?.[0] ?? "");
      const body = formatScar(
        escapeForComment(words, style.close, { opener: style.open, isBesideCode: false }, language),
      );
      const comment = `${style.open} ${body} ${style.close}`.trimEnd();
      yield { start, end: start, text: indentation + comment + (lines.ending(line) || lines.ending(line - 1) || "\n") };
    }
  }
}
