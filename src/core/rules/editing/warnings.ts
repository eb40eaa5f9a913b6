import { findCheckbox } from "../markdown/checkbox";
import { outline } from "../markdown/outline";
import type { ParsedRules } from "../parse/parse-rules";
import type { PlainList } from "../parse/plain-list";
import { findExampleSlips } from "../slips/example-slips";
import { findHeadingSlips } from "../slips/heading-slips";
import type { Slip } from "../slips/slip";
import { findTagSlips } from "../slips/tag-slips";
import { findUnmatched, type Unmatched } from "./unmatched";

export type Warning = PlainList | Unmatched | Slip;

/** What is valid, but likely a mistake. `paths` start at the root, as `folder` does. Without them, no glob is judged. */
export function findWarnings(parsed: ParsedRules, folder: string, paths: string[] | undefined): Warning[] {
  const { lines } = parsed;
  const sections = outline(lines, findCheckbox);
  return [
    ...parsed.plainLists,
    ...sections.flatMap(({ entries }) => entries).flatMap(({ item }) => findTagSlips(item, lines)),
    ...sections.flatMap((section) => findExampleSlips(section, lines)),
    ...(paths ? [...findHeadingSlips(parsed, { folder, paths }), ...findUnmatched(parsed, folder, paths)] : []),
  ].sort((a, b) => a.line - b.line || a.column - b.column);
}
