import type { Block } from "../markdown/blocks";
import { findCheckbox } from "../markdown/checkbox";
import { withAsciiSyntax } from "../markdown/ascii-syntax";
import { indentOf, withoutTrailingComment } from "../markdown/lines";
import { emptyLocations, recorderFor, type LineRecorder, type Locations } from "./locations";
import { parseTags, type Tags } from "../tags";

/** A pattern cannot be mistaken for prose, so it may stand anywhere in the text. */
const PATTERN_TAG = /(^|\s)@(forbid|when)\(`?\//;

/** Japanese puts no space before a tag. */
const TAG_SIGN = /(?<![!-~])[!@！＠]/g;

const LONGEST_TRAILING_TAGS = 500;

/** A sentence does not end on such a word, so the tag after it is part of the sentence: "Inputs use @change". */
const NEEDS_OBJECT =
  /(\b(an?|the|no|and|n?or|with|without|as|has|have|uses|using|needs?|requires?|contains?|includes?|avoid|prefer|write|tagged|marked|labell?ed|(?<!or )not|(?<!as )is|(?<!(before|after|in|of|to|first) )use)|[はをが])$/i;

/** Chinese and Japanese wrap between any two characters, and have no space there. */
const UNSPACED_WRAP =
  /(?<=[\p{scx=Han}\p{scx=Hira}\p{scx=Kana}！-～])\n(?=[\p{scx=Han}\p{scx=Hira}\p{scx=Kana}！-～])/gu;

/**
 * Splits a rule's first paragraph into its tags, its text and the start of its detail.
 * The text goes on over wrapped lines. The detail starts at the first line that is indented further.
 */
export function parseRuleText(lines: string[], { start, end }: Pick<Block, "start" | "end">, locations: Locations) {
  const indent = indentOf(lines[start] ?? "");
  const problemsBefore = locations.problems.length;
  const tags: Tags = {};
  const text: string[] = [];
  const detail: string[] = [];
  let formerText = "";

  lines.slice(start, end).forEach((source, index) => {
    const record = recorderFor(locations, start + index + 1);
    const isDetail = detail.length > 0 || indentOf(source) > indent;
    const afterMarker = findCheckbox(source)?.end ?? 0;
    const from = text.length > 0 || isDetail ? 0 : parseTags(source, afterMarker, record, tags);
    const to = findTrailingTags(source, from, tags, detail.at(-1) ?? text.at(-1) ?? "");

    const words = isDetail ? source.slice(0, to).trimEnd() : withoutPatterns(source.slice(0, to), from, record, tags);
    if (words !== "") {
      (isDetail ? detail : text).push(words);
    }
    parseTags(source, to, record, tags);
    if (index === 0) {
      formerText = to === source.length ? words : withoutPatterns(source, from, recorderFor(emptyLocations(), 1), {});
    }
  });

  const joined = text.join("\n").replace(UNSPACED_WRAP, "").replaceAll("\n", " ");
  const isValid = locations.problems.slice(problemsBefore).every(({ code }) => code === "conflicting-tags");
  return { tags, text: joined, formerText, detail, isValid };
}

/** The text from offset `from` on. A pattern in it, and the tags that follow the pattern, go into `tags`. */
function withoutPatterns(source: string, from: number, record: LineRecorder, tags: Tags): string {
  const text = source.slice(from);
  const at = withAsciiSyntax(text).search(PATTERN_TAG);
  const rest = at < 0 ? text : `${text.slice(0, at)} ${source.slice(parseTags(source, from + at, record, tags))}`;
  // Dismissals and cached verdicts are matched by the text, so what looks the same must be the same.
  return withoutTrailingComment(rest).trimStart().normalize("NFC").replaceAll("\u00a0", " ");
}

/** Where the tags at the end of a line start, or the line's length if it has none. `above` is the line before. */
function findTrailingTags(source: string, from: number, earlier: Tags, above: string): number {
  const content = withoutTrailingComment(source);
  let tried = Math.max(from, content.length - LONGEST_TRAILING_TAGS);

  for (const { index } of content.matchAll(TAG_SIGN)) {
    if (index < tried) {
      continue;
    }
    const locations = emptyLocations();
    const isPattern = withAsciiSyntax(content.slice(index)).search(PATTERN_TAG) === 0;
    tried = parseTags(content, index, recorderFor(locations, 1), { ...earlier });
    // "!important" is no slip here, and a tag that contradicts an earlier one is being talked about.
    const areTags = locations.problems.every(({ code }) => code === "invalid-pattern" && isPattern);
    if (areTags && tried > index && /^[.。]?$/.test(content.slice(tried))) {
      const before = content.slice(from, index).trim() || above;
      return NEEDS_OBJECT.test(before) && !isPattern ? source.length : index;
    }
  }
  return source.length;
}
