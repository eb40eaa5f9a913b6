// The one reader of Markdown's structure, for rules files and for agents' guides.
//
// Marked's grammar says what each block is, and where it ends. It is given the lines without their indentation,
// because strict Markdown would take a rule that is indented too far for code. A block then belongs to the nearest
// list item above it that is indented less.
import { Lexer } from "marked";
import { findCheckbox } from "./checkbox";
import { withAsciiSyntax } from "./ascii-syntax";
import { indentOf } from "./lines";

export interface Block {
  /** An `item` is a list item's first paragraph. A `divider` is a horizontal line or a `<details>` tag. */
  kind: "item" | "heading" | "fence" | "comment" | "text" | "divider" | "blank";
  /** Its lines, counted from 0. `end` is the first one after it. */
  start: number;
  end: number;
  /** The list item that it is indented under. */
  parent?: Block;
}

const GRAMMAR = Lexer.rules.block.gfm;

const DIVIDER = /^(?:={3,}|(?:<\/?details\b[^>]*>\s*|<summary\b.*<\/summary>\s*)+)$/i;
const FRONT_MATTER = /^---\n[\w-]+:(?:.|\n(?!- \[ \]))*?\n---\n/;
const HEADING_MARKER = /^(?:#{1,6}(?:\s+|$)|#{2,6}(?=[^#])|#(?=[^#(]+\([^*)]*\*))/;
const PASTED_BULLET = /^(?:[・•◦●○]|[－＊＋]\s)\s*/;
/** "～～～", or "**Security**" in place of a heading. */
const MAKESHIFT_HEADING = /^(?:(\P{L})\1{2,}|\*\*\P{Ll}[^*]*\*\*:?)$/u;
const SENTENCE_PART = /^\p{Ll}|[.?。？]$/u;

export function readBlocks(lines: string[]): Block[] {
  const plain = lines.map(normalize);
  const source = `${plain.join("\n")}\n`;
  const indents = lines.map(indentOf);
  const blocks: Block[] = [];
  let openItem: Block | undefined;

  for (let start = 0, offset = 0; start < lines.length;) {
    let parent = openItem;
    while (parent && plain[start] !== "" && (indents[parent.start] ?? 0) >= (indents[start] ?? 0)) {
      parent = parent.parent;
    }
    const { kind, length } = blockAt(plain, start, source.slice(offset), parent !== undefined);
    const block = { kind, start, end: start + length, parent: kind === "heading" ? undefined : parent };
    blocks.push(block);

    if (kind !== "comment" && kind !== "divider") {
      openItem = kind === "item" ? block : block.parent;
    }
    for (; start < block.end; start += 1) {
      offset += (plain[start]?.length ?? 0) + 1;
    }
  }
  return blocks;
}

/** The offset at which the text of a heading's or a list item's first line starts. */
export function textStart(line: string): number {
  const content = withAsciiSyntax(line).trimStart();
  const marker = HEADING_MARKER.exec(content) ?? PASTED_BULLET.exec(content);
  const afterMarker = content.slice((marker?.[0] ?? GRAMMAR.list.exec(content)?.[1] ?? "").length);
  return line.length - afterMarker.trimStart().length;
}

/** A heading's or a list item's first line, without its marker. */
export function lineText(line: string): string {
  return line.slice(textStart(line)).trimEnd();
}

/** What to put in place of some lines that are deleted: a blank line, if the text below would join the text above. */
export function gapFor(lines: string[], start: number, end: number): string[] {
  const plain = lines.slice(end, end + 2).map(normalize);
  return lines[start - 1]?.trim() && continuesParagraph(plain, 0) ? [""] : [];
}

/** Takes a line's indentation away, and spells its marker as Markdown does. */
function normalize(line: string): string {
  const checkbox = findCheckbox(line);
  if (checkbox) {
    return `- [ ]${line.slice(checkbox.end)}`;
  }
  const ascii = withAsciiSyntax(line).trim();
  if (ascii === "" || HEADING_MARKER.test(ascii)) {
    return ascii.replace(/^#+/, "$& ");
  }
  return line
    .trim()
    .replace(PASTED_BULLET, "- ")
    .replace(/^[-*+]\s+(?=```|~~~)/, "");
}

/** `rest` is the text from line `start` on. */
function blockAt(lines: string[], start: number, rest: string, isInItem: boolean) {
  const line = lines[start] ?? "";
  const block = (kind: Block["kind"], length = 1) => ({ kind, length });
  const lengthOf = (pattern: RegExp) => pattern.exec(rest)?.[0].trimEnd().split("\n").length;

  if (line === "") {
    return block("blank");
  }
  if (start === 0 && FRONT_MATTER.test(rest)) {
    return block("text", lengthOf(FRONT_MATTER));
  }
  if (GRAMMAR.fences.test(line)) {
    return block("fence", lengthOf(GRAMMAR.fences));
  }
  if (line.startsWith("<!--")) {
    return block("comment", lengthOf(GRAMMAR.html));
  }
  if (isDivider(line)) {
    return block("divider");
  }
  if (GRAMMAR.heading.test(line)) {
    // Under a list item, one "#" starts a comment in a sample of code.
    return block(isInItem && !line.startsWith("##") ? "text" : "heading");
  }
  if (GRAMMAR.list.test(line)) {
    return block("item", paragraphLength(lines, start));
  }
  return !isInItem && isUnderlined(lines, start) ? block("heading", 2) : block("text", paragraphLength(lines, start));
}

function paragraphLength(lines: string[], start: number): number {
  let end = start + 1;
  while (continuesParagraph(lines, end)) {
    end += 1;
  }
  return end - start;
}

function continuesParagraph(lines: string[], index: number): boolean {
  const line = lines[index] ?? "";
  // Strict Markdown wants a blank line above these, which people leave out.
  const startsBlock =
    isDivider(line) ||
    MAKESHIFT_HEADING.test(line) ||
    GRAMMAR.list.test(line) ||
    GRAMMAR.def.test(line) ||
    (isUnderlined(lines, index) && !SENTENCE_PART.test(line));
  // Only the line below can show that this one starts a table.
  const below = line.includes("|") ? (lines[index + 1] ?? "") : "";
  const paragraph = GRAMMAR.paragraph.exec(`text\n${line}\n${below}\n`)?.[0] ?? "";
  return !startsBlock && paragraph.includes("\n");
}

function isUnderlined(lines: string[], index: number): boolean {
  const below = lines[index + 1] ?? "";
  // The grammar's pattern is slow to compile, and few files need it.
  return /^[\s=-]+$/.test(below) && GRAMMAR.lheading.test(`${lines[index] ?? ""}\n${below}`);
}

function isDivider(line: string): boolean {
  return GRAMMAR.hr.test(line) || DIVIDER.test(line);
}
