import { withAsciiSyntax } from "./ascii-syntax";

/** The offsets of a line's list marker and checkbox together. */
export interface Checkbox {
  start: number;
  end: number;
}

/** What follows the "[x]" of a link or a link definition. */
const LINK_TARGET = String.raw`\([!-~]*\)|\[|:\s*\S+$`;

/** "ー" and "「」" are what the hyphen and bracket keys type in Japanese mode. */
const CHECKBOX = new RegExp(String.raw`^(?:[-ー*+]|\d{1,9}[.)])\s+(?:\[\s\]|「\s」|\[x\](?!${LINK_TARGET}))`, "i");

const ANY_BULLET = String.raw`(?:\\?[-ー―*+・•◦●○]|\(?\w{1,3}[.)]|[①-⑳])`;
const ANY_BOX = String.raw`(?:\\?\[\s*\\?\]|\\?\[\s*[x×✓✔/_-]\s*\\?\](?!${LINK_TARGET})|「\s*」|【\s*】|[☐☑☒□]\ufe0f?)`;
const TAG = String.raw`(?:!(?:error|warn)\b|@(?:state|forbid|when)\()`;

const MISTYPED = [
  // After marks with no words, or a terminal's colour code. In quotes or backticks, it is only mentioned.
  /^(?:\p{Cc}\[[\d;]*m)?[^\p{L}`"'「]{0,20}?-\s+\[\s\]/u,
  new RegExp(String.raw`^[>\s]*(?:${ANY_BULLET}\s*){0,4}${ANY_BOX}`, "i"),
  new RegExp(String.raw`^${ANY_BULLET}\s+(?=${TAG})`, "i"),
  // After an HTML tag or a comment, or in a table's cell.
  /^(?=[<|]|.*-->).*?[>|]\s*-\s+\[\s\]/,
];

export function findCheckbox(line: string): Checkbox | undefined {
  return matchStart(line, [CHECKBOX]);
}

/** The start of a line that was surely meant as a rule, but is no task item in Markdown. */
export function findMistypedCheckbox(line: string): Checkbox | undefined {
  return findCheckbox(line) ? undefined : matchStart(line, MISTYPED);
}

function matchStart(line: string, patterns: RegExp[]): Checkbox | undefined {
  const content = withAsciiSyntax(line).trimStart();
  const start = line.length - content.length;
  const match = patterns.find((pattern) => pattern.test(content))?.exec(content);
  return match ? { start, end: start + match[0].length } : undefined;
}
