import { t } from "@vscode/l10n";
import { findBlocks, type Block } from "./blocks";
import { formOf, indentOf, marginOf } from "./line";
import { notesOnLine, type Notes } from "./notes";

/** A heading's or a rule's line, from 1, and the offsets at which its marker and its content start. */
interface Marked {
  line: number;
  start: number;
  content: number;
}

export interface Item extends Marked {
  /** The lines indented under it. */
  detail: string[];
  lastLine: number;
}

export interface Section {
  /** The text above the first heading has none. */
  heading?: Marked;
  items: Item[];
  prose: string[];
}

const DETAILS_TAG = /^\s*(<\/?details\b[^>]*>\s*|<summary\b.*<\/summary>\s*)+$/i;
const UNDERLINE = /^\s*(={3,}|-{3,})\s*$/;

/** Sorts a file's lines into headings, checkbox items with their detail, and prose. */
export function outline(lines: string[], notes: Notes): Section[] {
  const blocks = findBlocks(lines);
  let section: Section = { items: [], prose: [] };
  const sections = [section];
  /** The items that indented text could still belong to, innermost last. */
  let open: Item[] = [];
  const around = (line: string) => open.filter((item) => indentOf(lines[item.line - 1] ?? "") < indentOf(line));

  function addText(index: number, end: number): void {
    const first = lines[index] ?? "";
    const isBlank = first.trim() === "";
    open = isBlank ? open : around(first);
    lines.slice(index, end).forEach((line) => (open.at(-1)?.detail ?? section.prose).push(line.trimEnd()));
    open.forEach((item) => (item.lastLine = isBlank ? item.lastLine : end));
  }

  function addLine(index: number): void {
    const text = lines[index] ?? "";
    const { kind, start, end } = formOf(text);
    const marked = { line: index + 1, start, content: end };
    const isDetail = around(text).length > 0;
    // Under a rule, one "#" starts a comment in a sample of code.
    const isHeading = kind === "heading" ? !isDetail || /^\s*##/.test(text) : !isDetail && isUnderlined(lines, index);

    if (kind === "rule") {
      const item = { ...marked, detail: [], lastLine: marked.line };
      open = [...around(text), item];
      section.items.push(item);
    } else if (kind === "mistyped-rule") {
      reportMistyped(text, index, notes);
    } else if (DETAILS_TAG.test(text)) {
      return;
    } else if (isHeading) {
      section = { heading: marked, items: [], prose: [] };
      sections.push(section);
      open = [];
    } else if (!UNDERLINE.test(text)) {
      addText(index, index + 1);
    }
  }

  for (let index = 0; index < lines.length; index = blocks.get(index)?.end ?? index + 1) {
    const block = blocks.get(index);
    if (!block) {
      addLine(index);
      continue;
    }
    reportHiddenRules(block, lines, notes);
    if (block.kind === "fence") {
      addText(index, block.end);
    }
  }
  return sections;
}

/** The last line of a paragraph or of front matter is no heading, whatever follows it. */
function isUnderlined(lines: string[], index: number): boolean {
  const [above = "", line = "", below = ""] = [lines[index - 1], lines[index], lines[index + 1]];
  const standsAlone = above.trim() === "" || formOf(above).kind !== "text";
  return UNDERLINE.test(below) && standsAlone && line.trim() !== "" && !/^\s*[-*+]\s/.test(line);
}

function reportMistyped(text: string, index: number, notes: Notes): void {
  const { start, end } = formOf(text);
  const message = t`This is not a checkbox that Kanzaki reads. Start the line with "- [ ] ".`;
  notesOnLine(notes, index + 1).problem("invalid-checkbox", start, end, message);
}

function reportHiddenRules({ kind, start, end, unclosed }: Block, lines: string[], notes: Notes): void {
  const [first = "", last = ""] = [lines[start], lines[end - 1]];
  if (unclosed) {
    const message = t`This block is not closed, so it hides the rules below it. Close it with ${unclosed.closer}.`;
    notesOnLine(notes, start + 1).problem("unclosed-block", marginOf(first).length, first.trimEnd().length, message);
  } else if (kind === "comment" && /-->\s*-\s+\[\s\]/.test(last)) {
    reportMistyped(last, end - 1, notes);
  }
}
