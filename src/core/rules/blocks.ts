import { Lexer, Marked, type MarkedToken } from "marked";

/** A run of lines in which a checkbox is no rule. Indexes count from 0, and `end` is the first one after it. */
export interface Block {
  kind: "fence" | "comment" | "underlined-heading";
  start: number;
  end: number;
  closed: boolean;
}

const skip = () => undefined;

// Lists, quotes and HTML would nest or swallow what is in them, and people indent those any way they like.
// With them off and the indentation gone, the document is flat, and a checkbox is found wherever it stands.
const flatMarkdown = new Marked({
  tokenizer: {
    list: skip,
    blockquote: skip,
    table: skip,
    def: skip,
    html: (source) => (source.startsWith("<!--") ? false : undefined),
  },
}).defaults;

/** The blocks of a document, by their first line. */
export function findBlocks(lines: string[]): Map<number, Block> {
  const flat = lines.map((line) =>
    line
      .replace(/[\u2028\u2029]/g, " ")
      .trim()
      .replace(/^[-*+]\s+(?=```|~~~)/, ""),
  );
  const blocks = new Map<number, Block>();
  let start = 0;
  for (const token of new Lexer(flatMarkdown).blockTokens(flat.join("\n")) as MarkedToken[]) {
    const ownLines = token.raw.trimEnd().split("\n");
    const kind = kindOf(token);
    if (kind) {
      blocks.set(start, { kind, start, end: start + ownLines.length, closed: isClosed(kind, ownLines) });
    }
    start += token.raw.split("\n").length - 1;
  }
  return blocks;
}

function kindOf(token: MarkedToken): Block["kind"] | undefined {
  if (token.type === "heading") {
    return token.raw.trimEnd().split("\n").length === 2 ? "underlined-heading" : undefined;
  }
  return token.type === "code" ? "fence" : token.type === "html" ? "comment" : undefined;
}

function isClosed(kind: Block["kind"], lines: string[]): boolean {
  const last = lines.at(-1) ?? "";
  return kind === "fence" ? lines.length > 1 && /^(```+|~~~+)$/.test(last) : kind !== "comment" || last.includes("-->");
}
