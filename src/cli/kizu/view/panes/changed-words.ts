import { diffArrays } from "diff";
import { memoize } from "../../../../core/system/memoize";
import type { Row } from "../rows";

const MAX_CHARACTERS = 1000;
const MAX_EDITS = 40;

/** Japanese has no spaces, so each of its characters is a word. */
const wordsOf = (text: string) => text.match(/[\w\p{Script=Latin}\p{Script=Cyrillic}]+|\s+|./gsu) ?? [];

/** For each character of a row, "x" where it differs from its counterpart. Empty when the two have little in common. */
export const changedWords = memoize(({ kind, text, counterpart }: Row): string => {
  if (counterpart === undefined || text.length + counterpart.length > MAX_CHARACTERS) {
    return "";
  }
  const [before, after] = kind === "added" ? [counterpart, text] : [text, counterpart];
  const parts = diffArrays(wordsOf(before), wordsOf(after), { maxEditLength: MAX_EDITS }) ?? [];
  const shared = parts.flatMap(({ added, removed, value }) => (added || removed ? [] : value)).join("");
  if (shared.trim().length < 0.4 * Math.max(before.trim().length, after.trim().length)) {
    return "";
  }
  return parts
    .filter(({ added, removed }) => (kind === "added" ? !removed : !added))
    .map(({ added, removed, value }) => (added || removed ? "x" : " ").repeat(value.join("").length))
    .join("");
});
