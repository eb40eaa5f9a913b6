import { Lexer, Marked, Tokenizer } from "marked";
import { formOf, indentOf } from "./line";

/** A run of lines in which a checkbox is no rule. Indexes count from 0, and `end` is the first one after it. */
export interface Block {
  kind: "fence" | "comment";
  start: number;
  end: number;
  /** Set when the block was left open by mistake: the first line that it hides, and what would close it. */
  unclosed?: { hides: number; closer: string };
}

const OPENER = /^(`{3,}|~{3,}|<!--)/;

/** The fences and comments of a document, by their first line. */
export function findBlocks(lines: string[]): Map<number, Block> {
  // Markdown gives indentation a meaning that people do not keep to, so blocks are sought without it.
  const flat = lines.map((line) => line.trim().replace(/^[-*+]\s+(?=```|~~~)/, ""));
  const source = `${flat.join("\n")}\n`;
  const tokenizer = new Tokenizer();
  // A lexer hands its grammar to its tokenizer.
  new Lexer({ ...new Marked().defaults, tokenizer });

  const blocks = new Map<number, Block>();
  let offset = 0;
  let end = 0;
  flat.forEach((line, start) => {
    const opener = start >= end ? OPENER.exec(line)?.[0] : undefined;
    const kind = opener === "<!--" ? "comment" : "fence";
    const token = opener && tokenizer[kind === "comment" ? "html" : "fences"](source.slice(offset));
    if (token) {
      end = start + token.raw.trimEnd().split("\n").length;
      blocks.set(start, { kind, start, end, unclosed: findUnclosed(lines.slice(start, end), start, opener) });
    }
    offset += line.length + 1;
  });
  return blocks;
}

/** A block with no end of its own runs to the end of the file, or borrows the end of the next block. */
function findUnclosed([first = "", ...rest]: string[], start: number, opener: string): Block["unclosed"] {
  const isComment = opener === "<!--";
  const last = rest.at(-1)?.trim() ?? "";
  const hasEnd = isComment ? last.includes("-->") : last.startsWith(opener) && /^(`+|~+)$/.test(last);
  const opensAgain = (line: string) =>
    isComment ? line.includes(opener) : line.trim().startsWith(opener) && /[^\s`~]/.test(line);
  const leavesItsList = (line: string) => !isComment && indentOf(line) + 2 <= indentOf(first);

  const reopening = rest.findLastIndex(opensAgain);
  const rule = rest.findIndex(
    (line, index) => formOf(line).kind === "rule" && (!hasEnd || index <= reopening || leavesItsList(line)),
  );
  if (rule < 0) {
    return undefined;
  }
  const heading = rest.slice(0, rule).findIndex((line) => /^\s*#{2,6}\s/.test(line));
  return { hides: start + 1 + (heading < 0 ? rule : heading), closer: isComment ? "-->" : opener };
}
