import { fold } from "./fold";

/** What a line outside any block is. Its marker runs from `start` to `end`, and its content follows. */
export interface LineForm {
  kind: "rule" | "mistyped-rule" | "heading" | "text";
  start: number;
  end: number;
}

const BULLET = String.raw`(?:\\?[-ー―*+・•◦●○]|\(?\w{1,3}[.)]|[①-⑳])`;
const LINK_TARGET = String.raw`\([!-~]*\)|\[|:\s*\S+$`;
const BOX = String.raw`(?:\\?\[\s*\\?\]|\\?\[\s*[x×✓✔/_-]\s*\\?\](?!${LINK_TARGET})|「\s*」|【\s*】|[☐☑☒□]\ufe0f?)`;
const TAG = String.raw`(?:!(?:error|warn)\b|@(?:state|forbid|when)\()`;

/** The first form that fits decides. Whatever was surely meant as a rule is read as one, or reported. */
const FORMS: [LineForm["kind"], RegExp][] = [
  // "ー" and "「」" are what the hyphen and bracket keys type in Japanese mode.
  ["rule", /^[-ー]\s+(?:\[\s\]|「\s」)/],
  // After marks with no words, or a terminal's colour code. In quotes or backticks, it is only mentioned.
  ["mistyped-rule", /^(?:\p{Cc}\[[\d;]*m)?[^\p{L}`"'「]{0,20}?-\s+\[\s\]/u],
  ["heading", /^(?:#{1,6}(?:\s+|$)|#{2,6}(?=[^#])|#(?=[^#(]+\([^*)]*\*))/],
  ["mistyped-rule", new RegExp(String.raw`^[>\s]*(?:${BULLET}\s*){0,4}${BOX}`, "i")],
  ["mistyped-rule", new RegExp(String.raw`^${BULLET}\s+(?=${TAG})`, "i")],
  // After an HTML tag or a comment, or in a table's cell.
  ["mistyped-rule", /^(?=[<|]|.*-->).*?[>|]\s*-\s+\[\s\]/],
];

export function formOf(line: string): LineForm {
  const folded = fold(line);
  const content = folded.trimStart();
  const start = folded.length - content.length;
  for (const [kind, marker] of FORMS) {
    const match = marker.exec(content);
    if (match) {
      return { kind, start, end: start + match[0].length };
    }
  }
  return { kind: "text", start, end: start };
}

/** How far in a line starts, as it looks in an editor. */
export function indentOf(line: string): number {
  return marginOf(line).replaceAll("\t", "    ").replaceAll("\u3000", "  ").length;
}

export function marginOf(line: string): string {
  return line.slice(0, line.length - line.trimStart().length);
}

/** Takes away the margin of the first line that is not empty. */
export function dedent(lines: string[]): string[] {
  const margin = marginOf(lines.find((line) => line !== "") ?? "");
  return lines.map((line) => (line.startsWith(margin) ? line.slice(margin.length) : line.trimStart()));
}

/** Lines as an editor counts them. */
export function linesOf(text: string): string[] {
  return text.replace(/^\uFEFF/, "").split(/\r\n|\r|\n/);
}

/** A comment in the middle of a line stays, since a rule may be about comments. */
export function withoutTrailingComment(line: string): string {
  const text = line.trimEnd();
  const start = text.endsWith("-->") ? text.lastIndexOf("<!--") : -1;
  return start < 0 ? text : text.slice(0, start).trimEnd();
}
