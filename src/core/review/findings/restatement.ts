import { lineText, readBlocks } from "../../rules";
import { memoize } from "../../system/memoize";
import { currentLines } from "../../text/compare-lines";
import type { SelectedFile } from "../select/selected-file";
import type { Finding } from "./finding";

const GUIDE = /(^|\/)(CLAUDE|AGENTS)\.md$/;

const readGuide = memoize((file: SelectedFile) => {
  const lines = currentLines(file.lines).map(({ text }) => text);
  return { lines, blocks: readBlocks(lines) };
});

/** An agent's guide may repeat a rule as a list item, with a bad example under it. That item does not break the rule. */
export function isRestatement({ rule, path = "", line = 0, removed }: Finding, files: SelectedFile[]): boolean {
  const guide = GUIDE.test(path) && !removed ? files.find((file) => file.path === path) : undefined;
  if (!guide) {
    return false;
  }

  const { lines, blocks } = readGuide(guide);
  for (let block = blocks.findLast(({ start }) => start < line); block; block = block.parent) {
    const [first = "", ...wrapped] = lines.slice(block.start, block.end);
    // The lines after the first may be the rest of the rule, or a remark on it.
    if ([lineText(first), lineText(first) + wrapped.join("")].map(comparable).includes(comparable(rule.text))) {
      return true;
    }
  }
  return false;
}

function comparable(text: string): string {
  return text.replace(/[`\s]/g, "");
}
