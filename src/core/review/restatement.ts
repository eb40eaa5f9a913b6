import { currentLines } from "../git/lines";
import { indentOf } from "../rules/line";
import type { SelectedFile } from "./file";
import type { Finding } from "./finding";

const GUIDE = /(^|\/)(CLAUDE|AGENTS)\.md$/;

/** An agent's guide may repeat a rule as a list item, with a bad example under it. That item does not break it. */
export function isRestatement({ rule, path = "", line, removed }: Finding, files: SelectedFile[]): boolean {
  const guide = GUIDE.test(path) && !removed ? files.find((file) => file.path === path) : undefined;
  const bare = (text: string) => text.replaceAll("`", "").trim();

  let margin = Infinity;
  for (const { text } of currentLines(guide?.lines ?? [])
    .slice(0, line ?? 0)
    .reverse()) {
    if (text.trim() !== "" && indentOf(text) < margin) {
      if (bare(text.replace(/^\s*([-*+]|\d+[.)])\s/, "")) === bare(rule.text)) {
        return true;
      }
      margin = indentOf(text);
    }
  }
  return false;
}
