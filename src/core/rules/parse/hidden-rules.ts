// Lines that were meant as rules, but that Markdown does not read as such.
import { t } from "@vscode/l10n";
import type { Block } from "../markdown/blocks";
import { findCheckbox, findMistypedCheckbox } from "../markdown/checkbox";
import { indentOf, marginOf } from "../markdown/lines";
import { recorderFor, type Locations } from "./locations";

export function reportHiddenRules(block: Block, lines: string[], locations: Locations): void {
  const { kind, start, end } = block;
  if (kind !== "fence" && kind !== "comment") {
    lines.slice(start, end).forEach((line, offset) => reportMistyped(line, start + offset, locations));
    return;
  }

  const [first = "", last = ""] = [lines[start], lines[end - 1]];
  const unclosed = findUnclosed(block, lines);
  if (unclosed) {
    const message = t`This block is not closed, so it hides the rules below it. Close it with ${unclosed.closer}.`;
    recorderFor(locations, start + 1).problem(
      "unclosed-block",
      marginOf(first).length,
      first.trimEnd().length,
      message,
    );
  } else if (kind === "comment" && /-->\s*-\s+\[\s\]/.test(last)) {
    reportMistyped(last, end - 1, locations);
  }
}

function reportMistyped(line: string, index: number, locations: Locations): void {
  const mistyped = findMistypedCheckbox(line);
  if (mistyped) {
    const message = t`This is not a checkbox that Kanzaki reads. Start the line with "- [ ] ".`;
    recorderFor(locations, index + 1).problem("invalid-checkbox", mistyped.start, mistyped.end, message);
  }
}

/**
 * A fence or comment that was left open runs to the end of the file, or to the end of the next one.
 * If that hides a rule, this gives the index of the first line to uncover, and the text that closes the block.
 */
export function findUnclosed({ kind, start, end }: Block, lines: string[]) {
  const [first = "", ...rest] = lines.slice(start, end);
  const isComment = kind === "comment";
  const opener = /<!--|`{3,}|~{3,}/.exec(first)?.[0] ?? "";
  const last = rest.at(-1)?.trim() ?? "";
  const hasEnd = isComment ? last.includes("-->") : last.startsWith(opener) && /^(`+|~+)$/.test(last);
  const opensAgain = (line: string) =>
    isComment ? line.includes(opener) : line.trim().startsWith(opener) && /[^\s`~]/.test(line);
  const leavesItsList = (line: string) => !isComment && indentOf(line) + 2 <= indentOf(first);

  const reopening = rest.findLastIndex(opensAgain);
  const rule = rest.findIndex(
    (line, index) => findCheckbox(line) && (!hasEnd || index <= reopening || leavesItsList(line)),
  );
  if (rule < 0) {
    return undefined;
  }
  const heading = rest.slice(0, rule).findIndex((line) => /^\s*#{2,6}\s/.test(line));
  return { firstHidden: start + 1 + (heading < 0 ? rule : heading), closer: isComment ? "-->" : opener };
}
