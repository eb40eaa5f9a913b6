// A list without checkboxes gives no rules. It may be background, or rules that were pasted in, so the user is asked.
import { t } from "@vscode/l10n";
import { lineText, type Block } from "../markdown/blocks";
import { findMistypedCheckbox } from "../markdown/checkbox";
import { withAsciiSyntax } from "../markdown/ascii-syntax";
import { marginOf } from "../markdown/lines";
import type { Section } from "../markdown/outline";
import type { SourceRange } from "./problem";

/** Its range is its first item. */
export interface PlainList extends SourceRange {
  code: "plain-list";
  message: string;
  /** The line of each item, from 1. */
  itemLines: number[];
}

export const BACKGROUND_MARK = "<!-- background -->";

/** A heading or a line that says that what follows is not rules. */
const BACKGROUND_TITLE =
  /^\P{L}*(?:background|context|(?:for |good |bad )?examples?|good|bad|e\.g|references?|see also|glossary|背景|(?:良い|悪い)?例|例えば|参考|用語)[\s*_.:]*$/iu;
const LINK_ONLY = /^(?:\[[^\]]*\]\([^)]*\)|<?https?:\S+)\s*$/;

export function findPlainLists(section: Section, lines: string[]): PlainList[] {
  return plainItemRuns(section, lines).flatMap((itemLines) => {
    const [line] = itemLines;
    if (line === undefined) {
      return [];
    }
    const source = lines[line - 1] ?? "";
    const range = { line, column: marginOf(source).length + 1, endColumn: source.trimEnd().length + 1 };
    return { code: "plain-list", ...range, message: plainListMessage(), itemLines };
  });
}

export function plainListMessage(): string {
  return t`A list item with no checkbox is not checked. Start each rule with "- [ ] ", or put ${BACKGROUND_MARK} above a list that is only background.`;
}

/** The lines of the plain items between one rule and the next. */
function plainItemRuns({ blocks, entries }: Section, lines: string[]): number[][] {
  const rules = new Set(entries.map(({ item }) => item));
  const topics = itemsAround(rules);
  const textAt = (index: number) => withAsciiSyntax(lineText(lines[index] ?? ""));
  const runs: number[][] = [[]];
  let isBackground = false;

  for (const block of blocks) {
    const { kind, start, end, parent } = block;
    if (rules.has(block)) {
      runs.push([]);
      // As in "- [ ] No debugging call, such as:", with its examples below.
      isBackground = textAt(end - 1).endsWith(":");
    } else if (isBackground || topics.has(block) || (parent && !topics.has(parent))) {
      continue;
    } else if (kind !== "item") {
      isBackground = (kind === "comment" ? /^<!--\s*background\s*-->/i : BACKGROUND_TITLE).test(textAt(start));
    } else if (couldBeRule(textAt(start)) && !findMistypedCheckbox(lines[start] ?? "")) {
      runs.at(-1)?.push(start + 1);
    }
  }
  return runs;
}

function couldBeRule(text: string): boolean {
  return /\p{L}/u.test(text) && !LINK_ONLY.test(text);
}

/** The items that only group rules, as "- Security" does with rules nested in it. */
function itemsAround(rules: Set<Block>): Set<Block> {
  const topics = new Set<Block>();
  for (const rule of rules) {
    for (let item = rule.parent; item && !rules.has(item) && !topics.has(item); item = item.parent) {
      topics.add(item);
    }
  }
  return topics;
}
