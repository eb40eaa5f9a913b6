// A file's code: its lines without the scars' comments. Adding or removing a scar does not change it.
import { digest } from "../system/digest";
import { memoize } from "../system/memoize";
import { LineIndex } from "../text/lines";
import { storableLines } from "./anchor";
import type { ScarComment } from "./comments/find";
import { removalEdit } from "./comments/rewrite";

interface TextWithScars {
  text: string;
  isSecret: boolean;
  comments: ScarComment[];
}

/** Without secrets, so it may be stored. */
export const codeOf = memoize(({ text, isSecret, comments }: TextWithScars): string[] => {
  const lines = new LineIndex(text);
  const removals = comments.map((comment) => removalEdit(lines, comment));
  const pieces = removals.map((edit, index) => text.slice(removals[index - 1]?.end ?? 0, edit.start) + edit.text);
  return storableLines(pieces.join("") + text.slice(removals.at(-1)?.end ?? 0), isSecret);
});

export const codeHashOf = memoize((file: TextWithScars) => digest(codeOf(file)).slice(0, 8));

export function lineAfterRemoving(comments: ScarComment[], line: number): number {
  const above = comments.filter((comment) => comment.isAlone && comment.line < line);
  return above.reduce((rest, comment) => rest - (comment.lastLine - comment.line + 1), line);
}
